import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { bytesOf, pcap, tcpSession, writeCapture } from '../support/captures';
import { BROWSER, openWindow } from '../support/window';

const COMMAND = Buffer.from('Get-Process', 'utf16le').toString('base64');

test.skipIf(!BROWSER)(
  'a long stream opens large, and is searched, unpacked, decoded and saved whole',
  async () => {
    const request = `POST /up HTTP/1.1\r\nHost: a.example\r\nContent-Length: 300010\r\n\r\n${'filler. '.repeat(37_500)}NEEDLE end`;
    const packed = gzipSync(`powershell -enc ${COMMAND} needle`);
    const head = 'HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n\r\n';
    const response = bytesOf(head, `${packed.length.toString(16)}\r\n`, packed, '\r\n0\r\n\r\n');
    const frames = tcpSession(
      { src: '10.0.0.1', dst: '192.0.2.1', dport: 80, segmentBytes: 1400 },
      request,
      response,
    );
    const app = await openWindow({ files: [writeCapture(pcap(frames))] });
    onTestFinished(app.close);
    const role = (kind, name?) => app.page.getByRole(kind, { name, exact: true });
    const reads = (label) =>
      expect.poll(() => app.page.getByLabel(label, { exact: true }).textContent(), { timeout: 20_000 });

    await app.show('Flows');
    await role('grid', 'Flows').getByRole('gridcell').nth(1).click();
    await role('radio', 'Stream').click();
    await reads('Extent').toBe('300 kB in all · page 1 of 5');
    expect((await role('group', 'Stream').boundingBox())!.height).toBeGreaterThan(500);

    await role('searchbox', 'Search the stream').fill('needle');
    await reads('Extent').toContain('page 5 of 5');
    await reads('Hits').toBe('1 of 1');
    await role('checkbox', 'Unpack HTTP').check();
    await reads('Hits').toBe('1 of 2');
    await role('button', 'Next hit').click();
    expect(await app.page.locator('mark[aria-current]').textContent()).toBe('needle');

    await role('searchbox', 'Search the stream').fill(COMMAND);
    await app.page.locator('mark', { hasText: COMMAND }).selectText();
    await role('button', 'Decode…').click();
    expect(await role('region', 'Base64, UTF-16').locator('pre').textContent()).toBe('Get-Process');
    await role('button', 'Close').click();

    await role('radio', 'Hex').click();
    await role('searchbox', 'Search the stream').fill('50 4f 53 54');
    await expect
      .poll(() => app.page.locator('mark').textContent())
      .toMatch(/^00000000 {2}50 4f 53 54 .* POST \/up/);

    await role('radio', 'Originator').click();
    expect(String(await app.download(() => role('button', 'Save these bytes').click()))).toBe(request);
    expect(app.faults).toEqual([]);
  },
);
