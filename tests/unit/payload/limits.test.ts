import { beforeAll, describe, expect, test } from 'vitest';
import { payloadDetector } from '@engine/detect/detectors/payload';
import { httpSensor } from '@engine/detect/detectors/payload/sensors/http-sensor';
import { shareableFragments } from '@engine/detect/detectors/payload/shareable';
import { noteAt, reportAt } from '@engine/detect/detectors/payload/threshold';
import { parseRequest } from '@engine/network/http-request';
import { seededRandom } from '@shared/base/random';
import { PAYLOAD_DEFAULTS } from '@shared/methods/payloads';
import {
  alertsOf,
  get,
  INJECTION,
  judge,
  post,
  sceneOfFrames,
  shopFrames,
  shopRequests,
  visit,
} from './shop';

const learn = async (requests) =>
  payloadDetector.learn(await sceneOfFrames(shopFrames(requests)), PAYLOAD_DEFAULTS);
const shopWith = (count, ...odd: string[]) =>
  sceneOfFrames([
    ...shopFrames(shopRequests(count, 2)),
    ...odd.flatMap((request, at) => visit(request, 100.5 + 10 * at)),
  ]);
const multipart = (fields) =>
  post(
    '/upload',
    `${Object.entries(fields)
      .map(([name, value]) => `--edge\r\nContent-Disposition: form-data; name="${name}"\r\n\r\n${value}\r\n`)
      .join('')}--edge--\r\n`,
    'multipart/form-data; boundary=edge',
  );

describe('endless parameter names', () => {
  const random = seededRandom(1);
  const flood = (count) =>
    Array.from({ length: count }, () =>
      get(`/s?${Array.from({ length: 100 }, () => `${random().toString(36).slice(2, 9)}=a`).join('&')}`),
    );

  test('leave a model of bounded size, which still knows the real ones', () => {
    const sensor = httpSensor();
    const read = (text) => sensor.read(Buffer.from(text));
    const model = sensor.train([...flood(200), ...shopRequests(1000)].map(read));
    expect(Math.max(model.slots.size, model.measures.size)).toBeLessThan(5000);
    expect(sensor.judge(model).score(read(get('/item?id=1234&view=admin')))).toBeGreaterThan(7);
  });

  test('thin the sample, and every request is judged all the same', async () => {
    const [{ report }] = judge(await sceneOfFrames(shopFrames(flood(1100)))).detail.services;
    expect([report.training.messages, report.messages]).toEqual([550, 1100]);
  }, 30_000);
});

describe('secrets', () => {
  test('a finding quotes the injected field and no other value', async () => {
    const attack = get(
      `/item?id=${INJECTION}&zq=opensesame&next=%2Flogin%3Fpassword%3Dopensesame&opensesame`,
      'PRIVATE-TOKEN: open$esame\r\n',
    );
    const [claim] = judge(await shopWith(1000, attack)).claims!;
    expect(claim.why).toContain("GET /item with “id” set to ‹7' UNION SELECT secret FROM accounts--›");
    expect(JSON.stringify(claim)).not.toContain('esame');
  });

  test('an odd value that is no code is not quoted, whatever its field is called', async () => {
    const [claim] = judge(await shopWith(1000, get('/search?q=%7BTr0ub4dor%263%7D'))).claims!;
    expect(claim.why).toContain('The request was GET /search.');
  });

  test('a site summary offers code, and no password, session id or JWT', async () => {
    const scene = await shopWith(
      1000,
      multipart({ user: 'ann', pw2: '{correct$horse%battery}', file: '<?php system($_GET[c]); ?>' }),
      get('/search?q=9f86d081884c7d659a2feaa0c55ad015_%21'),
      get('/search?q=eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjM0In0.dBjftJeZ4CVP_mB92K27'),
      get('/search?q=%3Cscript%3Esend(9f86d081884c7d659a2feaa0c55ad015)'),
      post('/soap', '<login><who>ann</who><word>correct horse</word></login>', 'text/xml'),
    );
    const assessment = judge(scene);
    expect(alertsOf(assessment)).toHaveLength(5);
    expect(shareableFragments(scene, assessment.detail.services)).toMatchObject([
      { text: '<?php system($_GET[c]); ?>', suggested: true },
    ]);
  });

  test('the fields of a multipart body are parameters', () => {
    const text = multipart({ a: 'one', b: 'two\r\nlines' });
    expect(
      parseRequest(text).parameters.map(({ name, start, end }) => [name, text.slice(start, end)]),
    ).toEqual([
      ['a', 'one'],
      ['b', 'two\r\nlines'],
    ]);
  });
});

test('a service’s only client stays low, unless it sends code', async () => {
  const severityWith = async (odd) => {
    const requests = shopRequests(2000).toSpliced(900, 0, ...odd.map((target) => get(target)));
    return judge(await sceneOfFrames(shopFrames(requests, { src: '10.0.1.5' }))).claims![0].severity;
  };
  const odd = ['/search?q=%7B%7D%7C~', '/item?id=%23%40&view=%5E', '/new/%24'];
  expect([await severityWith(odd), await severityWith([...odd, `/item?id=${INJECTION}&view=full`])]).toEqual([
    'low',
    'medium',
  ]);
});

describe('a baseline', () => {
  test('that is small finds what no baseline finds', async () => {
    const scene = await shopWith(2000, get('/item?id=1234&view=admin'), get('/item?view=full&id=1234'));
    const openings = (model?) => alertsOf(judge(scene, {}, model)).map(({ opening }) => opening);
    expect(openings()).toHaveLength(2);
    expect(openings(await learn(shopRequests(120)))).toEqual(expect.arrayContaining(openings()));
  });

  test('does not say of a new path that it knows only one', async () => {
    const model = await learn(shopRequests(600).map((request) => request.replace(' /', ' /shop/')));
    const [{ reason }] = alertsOf(judge(await sceneOfFrames(visit(get('/backup/'), 0)), {}, model));
    expect(reason).toBe(
      'The path leads where none of the 600 normal requests that shared its beginning went.',
    );
  });

  test('is cleaned anew when V moves', async () => {
    const rare = get('/item?id=1234&view=print');
    const model = await learn(shopRequests(1500).map((request, at) => (at % 300 === 150 ? rare : request)));
    const scene = await sceneOfFrames(visit(rare, 0));
    const at = (v) => judge(scene, { votingThresholds: { '10.0.0.80 tcp 80': v } }, model);
    const thrownOut = (v) =>
      at(v).detail.services[0].report.training.votes[0].thrownOut.reduce((a, b) => a + b);
    expect([alertsOf(at(0)).length, alertsOf(at(1)).length]).toEqual([1, 0]);
    expect(thrownOut(0) - thrownOut(1)).toBeGreaterThanOrEqual(5);
  });
});

describe('the analyst’s threshold', () => {
  let watched;
  beforeAll(async () => {
    const odd = [get(`/item?id=${INJECTION}&view=full`), get('/item?id=1234&view=admin')];
    [watched] = judge(await shopWith(2000, ...odd, get('/search?q=abcdefghijklmnopqrstu'))).detail.services;
  });

  test.each([
    [0.6, 3],
    [1, 2],
    [1.3, 1],
    [9, 0],
  ])('at %d makes %d alerts', (threshold, alerts) => {
    expect(reportAt(watched, threshold).alerts).toBe(alerts);
    expect(watched.notes.filter((note) => noteAt(note, threshold).state === 'alert')).toHaveLength(alerts);
  });
});

test('a binary body is one value, whatever its declared type, and text in another script is not binary', () => {
  const parametersOf = (body: string) =>
    parseRequest(`POST / HTTP/1.1\r\nContent-Type: application/x-www-form-urlencoded\r\n\r\n${body}`)
      .parameters;
  expect(parametersOf('\x01\xfe&\x9c=\x02\x00&\xff\x03')).toMatchObject([{ name: '' }]);
  expect(parametersOf(Buffer.from('a=привет&b=мир').toString('latin1'))).toMatchObject([
    { name: 'a' },
    { name: 'b' },
  ]);
});
