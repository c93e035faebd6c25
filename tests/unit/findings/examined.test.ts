import { expect, test } from 'vitest';
import { assembleFindings } from '@engine/detect/findings/assemble';
import { amidBackground, analyse, background, host, PC, series, UNANSWERED } from '../../support/behaviours';
import { sceneOf } from '../../support/traffic';

test('ordinary traffic is cleared, with what was examined and what could not be', () => {
  const { examined } = analyse(sceneOf(background())).set;
  expect(examined).toMatchObject({
    doubt: null,
    extent: expect.stringMatching(/detectors examined 2,302 flows/),
    peaks: [],
  });
  expect(examined.limits).toEqual([expect.stringMatching(/no names, requests or logins/)]);
});

test('a few flows are not', () => {
  expect(analyse(sceneOf(series(3, 1, () => ({})))).set.examined.doubt).toBe(
    'Too little traffic to say what is usual here: 3 flows.',
  );
});

test('nor is traffic on which a detector failed', () => {
  const { set } = assembleFindings(sceneOf(background()), {
    payload: { abstains: 'it failed (out of memory)', hasFailed: true },
  });
  expect(set.examined.doubt).toBe('Unusual content failed, so this traffic is not cleared.');
});

test('a peak belongs to a finding, or has an ordinary explanation', () => {
  const scan = series(900, 0.01, (at) => ({ ...UNANSWERED, dst: host('10.2', at), dport: 23 }));
  const download = { src: PC, dst: '198.51.100.4', start: 2000, dstBytes: 9e8, dstPackets: 6e5 };
  const { set } = analyse(amidBackground([...scan, download]));
  const [burst, bulk] = set.examined.peaks;
  expect(set.findings[burst.finding].kind).toBe('scan');
  expect(bulk).toMatchObject({
    finding: -1,
    cause: expect.stringContaining('from 10.1.0.7'),
    explanation: expect.stringMatching(/download/),
  });
});
