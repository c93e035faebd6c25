import { expect, test } from 'vitest';
import { pcap, tcpSession, writeCapture } from '../support/captures';
import { PROGRAM, sized } from '../support/protocol-samples/web';
import { BROWSER, openWindow } from '../support/window';

test.skipIf(!BROWSER)('a downloaded program is saved on request, under a harmless name', async () => {
  const ends = { src: '10.0.0.1', dst: '192.0.2.1', dport: 80 };
  const frames = tcpSession(ends, 'GET /setup.exe HTTP/1.1\r\n\r\n', sized('HTTP/1.1 200 OK', PROGRAM));
  const window = await openWindow({ files: [writeCapture(pcap(frames))] });
  try {
    const { page } = window;
    await window.show('Protocols');
    await page.getByRole('tab', { name: /^Files/ }).click();
    await page.getByRole('gridcell', { name: 'setup.exe', exact: true }).click();
    const started = page.waitForEvent('download');
    expect(await window.download(() => page.getByRole('button', { name: 'Save file' }).click())).toEqual(
      PROGRAM,
    );
    expect((await started).suggestedFilename()).toMatch(/^[\da-f]{8}-setup_exe\.sample$/);
    expect(window.faults).toEqual([]);
  } finally {
    await window.close();
  }
});
