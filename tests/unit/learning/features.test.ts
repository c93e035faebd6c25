import { describe, expect, test } from 'vitest';
import { columnNames } from '@engine/features/learning/features/columns';
import { connectionFeatures, describeFeature } from '@engine/features/learning/features/connection';
import { KDD_WINDOWS, windowFeatures } from '@engine/features/learning/features/windows';
import { findField, PLAIN_VOCABULARY } from '@shared/filter/fields';
import { seededRandom } from '@shared/base/random';
import type { WindowSpec } from '@shared/traffic/window-features';
import { readCapture, tcpSession } from '../../support/captures';
import { trafficOf } from '../../support/traffic';

const ALL = { portable: false, windows: [] };
const rowOf = ({ numeric }, row) =>
  Object.fromEntries(numeric.map(({ name, values }) => [name, values[row]]));
const flow = (start, more = {}) => ({ src: '10.0.0.1', dst: '10.0.0.2', start, ...more });

describe('windows', () => {
  test('services a, b, a: two thirds are the same, and two thirds differ', () => {
    const traffic = trafficOf([
      flow(0),
      flow(5, { dport: 80, state: 'SH' }),
      flow(6, { dport: 25, state: 'RSTO' }),
      flow(7, { dport: 80 }),
    ]);
    const last = rowOf(connectionFeatures(traffic, ALL), 3);
    expect(last).toMatchObject({
      count: 3,
      srv_count: 2,
      dst_host_count: 4,
      srv_diff_host_rate: 0,
      srv_serror_rate: 0.5,
    });
    for (const name of ['same_srv_rate', 'diff_srv_rate']) expect(last[name]).toBeCloseTo(2 / 3);
    for (const name of ['serror_rate', 'rerror_rate']) expect(last[name]).toBeCloseTo(1 / 3);
    expect(KDD_WINDOWS).toHaveLength(19);
  });

  test('every kind of spec agrees with looking back from each flow', () => {
    const random = seededRandom(3);
    const pick = (values) => values[Math.floor(random() * values.length)];
    const flows: Record<string, string | number>[] = Array.from({ length: 600 }, (_, at) => ({
      src: pick(['10.0.0.1', '10.0.0.2', '2001:db8::1']),
      dst: pick(['10.0.1.1', '10.0.1.2']),
      start: at / 4,
      sport: pick([1024, 1025]),
      dport: pick([22, 80, 443, -1]),
      state: pick(['S0', 'SF', 'REJ']),
      srcBytes: pick([40, 60, 1500]),
    }));
    const specs: WindowSpec[] = [
      ...KDD_WINDOWS,
      { name: 'mean', reference: 'src', window: { seconds: 5 }, measure: { kind: 'mean', of: 'src_bytes' } },
      {
        name: 'web',
        reference: 'src',
        window: { flows: 7 },
        measure: { kind: 'share', of: 'dport', values: ['80', '443'] },
      },
    ];
    windowFeatures(trafficOf(flows as never), specs).forEach(({ values }, at) => {
      const { reference, window, measure } = specs[at];
      const expected = flows.map((own, row) => {
        const same = flows.slice(0, row + 1).filter((other) => other[reference] === own[reference]);
        const recent =
          'flows' in window
            ? same.slice(-window.flows)
            : same.filter(({ start }) => +own.start - +start <= window.seconds);
        if (measure.kind === 'count') return recent.length;
        if (measure.kind === 'mean')
          return recent.reduce((sum, { srcBytes }) => sum + +srcBytes, 0) / recent.length;
        const seen = recent.map((other) => String(other[measure.of]));
        if (measure.kind === 'variety') return new Set(seen).size > 1 ? new Set(seen).size / seen.length : 0;
        return (
          seen.filter((value) => (measure.values ?? [String(own[measure.of])]).includes(value)).length /
          seen.length
        );
      });
      expect(values).toEqual(Float32Array.from(expected));
    });
  });
});

test('names and URLs are measured, and a flow without them has zeros', () => {
  const web = { name: 'x7-qzrt.ab', url: '/a/b?id=%27&q=<1>' };
  const data = connectionFeatures(trafficOf([flow(0, web), flow(1), flow(2, web)]), ALL);
  expect(rowOf(data, 2)).toMatchObject({
    name_length: 10,
    name_labels: 2,
    name_longest_label: 7,
    name_hyphens: 1,
    name_consonant_run: 4,
    name_entropy: Math.fround(Math.log2(10)),
    url_depth: 2,
    url_parameters: 2,
    url_escapes: 1,
    url_symbol_share: Math.fround(3 / 17),
  });
  expect(rowOf(data, 1)).toMatchObject({ name_length: 0, url_entropy: 0 });
});

test('cleartext sessions give content features', async () => {
  const ends = (dport, time) => ({ src: '10.0.0.1', dst: '10.0.0.2', sport: 40000 + dport, dport, time });
  const traffic = await readCapture([
    ...tcpSession(
      ends(23, 1),
      'guest\r\nsu\r\n',
      'Password:\r\nhost# ',
      'cat /etc/shadow; wget x; ./x\r\n',
      'Segmentation fault\r\nhost# ',
    ),
    ...tcpSession(ends(21, 2), 'USER ann\r\n', '331 Go on\r\n', 'PASS a\r\n', '530 Login incorrect\r\n'),
    ...tcpSession(
      ends(80, 3),
      'GET /help HTTP/1.1\r\nHost: a\r\n\r\n',
      'HTTP/1.1 200 OK\r\n\r\n# File not found\n',
    ),
  ]);
  const data = connectionFeatures(traffic, ALL);
  expect(rowOf(data, 0)).toMatchObject({
    is_guest_login: 1,
    su_attempted: 1,
    root_shell: 1,
    num_root: 2,
    num_access_files: 1,
    num_outbound_cmds: 1,
    num_compromised: 1,
    hot: 7,
  });
  expect(rowOf(data, 1)).toMatchObject({ num_failed_logins: 1, logged_in: 0, hot: 0 });
  expect(rowOf(data, 2).hot).toBe(0);
});

test('exactly the portable features are fields of the filter language', () => {
  const traffic = trafficOf([flow(0, { name: 'a.example', url: '/', label: 'scan' })]);
  const portable = columnNames(connectionFeatures(traffic, { ...ALL, portable: true }));
  expect(portable.filter((name) => !findField(name, PLAIN_VOCABULARY))).toEqual([]);
  expect(columnNames(connectionFeatures(traffic, ALL)).filter((name) => !describeFeature(name, []))).toEqual(
    portable,
  );
});
