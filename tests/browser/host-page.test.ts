import { describe, expect, test } from 'vitest';
import { pcap, tcpSession, udpExchange, writeCapture } from '../support/captures';
import { BROWSER, openWindow } from '../support/window';
import { hex, kerberos, rpc, struct, SVCCTL } from '../support/windows-messages';

const [PC, CONTROLLER, SERVER] = ['10.0.0.5', '10.0.0.2', '10.0.0.20'];

function intrusion(): string {
  const lease = Buffer.concat([
    struct(240, { 0: 1, 12: hex('0a000005'), 28: hex('00000c123456'), 236: hex('63825363') }),
    hex('350103 ff'),
  ]);
  const frames = [
    ...udpExchange({ src: PC, dst: CONTROLLER, sport: 68, dport: 67, time: 0 }, lease),
    ...udpExchange(
      { src: PC, dst: CONTROLLER, dport: 88, time: 1 },
      kerberos.asRequest('ada', 2),
      kerberos.reply(0x6b, 'ada', 'krbtgt/CORP', 18),
    ),
    ...tcpSession(
      { src: PC, dst: '8.8.8.8', dport: 80, time: 20 },
      'GET /next HTTP/1.1\r\nHost: stage.example.org\r\n\r\n',
      'HTTP/1.1 204 OK\r\n\r\n',
    ),
    ...tcpSession(
      { src: PC, dst: SERVER, dport: 49700, time: 30 },
      rpc.bind(SVCCTL),
      rpc.pdu(12, Buffer.alloc(40)),
      rpc.call(12),
    ),
  ];
  return writeCapture(pcap(frames), 'intrusion.pcap');
}

describe.skipIf(!BROWSER)('a host’s page', () => {
  test('from a finding, one click names the machine and its user, and shows what came just before', async () => {
    const app = await openWindow({ files: [intrusion()] });
    const { page } = app;
    const justBefore = page.getByRole('button', { name: 'What happened just before?' });
    const timeline = page.getByRole('list', { name: 'Timeline of the host' });
    try {
      await app.settled();
      await page.getByText(`${PC} (DESK-7) created a service on ${SERVER}`).first().click();
      await justBefore.click();
      expect(await timeline.innerText()).toMatch(
        /Login as ada[^]*GET stage.example.org\/next[^]*10 s before[^]*You came from here[^]*created a service/,
      );
      expect(await page.getByRole('region', { name: 'About' }).innerText()).toMatch(
        /DESK-7[^]*ada[^]*00:00:0c:12:34:56 · Cisco[^]*Workstation/,
      );

      await timeline
        .getByRole('button', { name: /routine step/ })
        .first()
        .click();
      await timeline.getByText(`First contact with ${CONTROLLER}`, { exact: true }).waitFor();
      await timeline.getByRole('button', { name: /GET stage/ }).click();
      await justBefore.click();
      await expect.poll(() => timeline.innerText()).toMatch(/You came from here[^]*GET stage/);

      await page.getByRole('radio', { name: /^Peers/ }).click();
      await page.getByRole('row', { name: /8\.8\.8\.8.*Google LLC, United States/ }).waitFor();
      expect(app.faults).toEqual([]);
    } finally {
      await app.close();
    }
  });
});
