import { gzipSync } from 'node:zlib';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from '@zip.js/zip.js';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { addressBytes, bytesOf, hex, pcap, tcpSession, udpExchange, writeCapture } from '../support/captures';
import { BROWSER, newFolder, openWindow, type TestWindow } from '../support/window';

const CAPTURE = pcap(tcpSession({ src: '10.0.0.1', dst: '192.0.2.1', dport: 80 }, 'hello'));

describe.skipIf(!BROWSER)('what users bring to the window', () => {
  const dataFolder = newFolder();
  let window: TestWindow;
  const shown = (text: string | RegExp) => window.page.getByText(text).first().waitFor();
  const open = (...paths: string[]) => window.choose(paths, () => window.page.keyboard.press('Control+o'));

  beforeAll(async () => {
    window = await openWindow({ dataFolder });
    await shown('Open the sample');
  });

  afterAll(async () => {
    await window.close();
    expect(window.faults).toEqual([]);
  });

  test('an encrypted archive asks until the password fits, and keeps it nowhere', async () => {
    const zip = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false, password: 'open sesame' });
    await zip.add('monday.pcap', new Uint8ArrayReader(new Uint8Array(CAPTURE)));
    await open(writeCapture(Buffer.from(await zip.close()), 'evidence.zip'));
    const field = window.page.getByLabel('Password', { exact: false }).and(window.page.locator('input'));
    await field.fill('wrong');
    await field.press('Enter');
    await shown('The last password did not fit.');
    await field.fill('open sesame');
    await field.press('Enter');
    await window.settled();
    const stored = (readdirSync(dataFolder, { recursive: true }) as string[]).map((name) =>
      join(dataFolder, name),
    );
    const holdsPassword = (path) =>
      statSync(path, { throwIfNoEntry: false })?.isFile() && readFileSync(path).includes('sesame');
    expect(stored.filter(holdsPassword)).toEqual([]);
  });

  test('a README, a picture and an empty file do not keep a capture from opening', async () => {
    const files = {
      README: 'Of Monday.\nAsk first.\n',
      'map.png': hex('89504e47 0d0a1a0a 0000'),
      empty: '',
      'tuesday.gz': gzipSync(CAPTURE),
    };
    await open(...Object.entries(files).map(([name, content]) => writeCapture(content, name)));
    await shown('3 warnings');
    await window.settled();
  });

  test('NetFlow is offered as the flows that it reports', async () => {
    const record = bytesOf(
      addressBytes('10.7.7.7'),
      addressBytes('192.0.2.77'),
      Buffer.alloc(8),
      hex('00000005 00000200 00000000 00000400 9c40 01bb 001b06'),
      Buffer.alloc(9),
    );
    const message = bytesOf(hex('0005 0001 00001000 65000000'), Buffer.alloc(12), record);
    await open(writeCapture(pcap(udpExchange({ src: '10.0.0.254', dst: '10.0.0.9', dport: 2055 }, message))));
    await window.page.getByRole('button', { name: 'Read the flows that they report' }).click();
    await window.page.getByText('This capture holds NetFlow').waitFor({ state: 'detached' });
    await window.show('Flows');
    await shown('192.0.2.77');
  });
});
