import { expect, test } from 'vitest';
import { hostsApi } from '@engine/features/hosts/handlers';
import { makerOf } from '@engine/network/makers';
import { analysisOver, deskOf } from '../../support/analysis';
import { between, times, trafficWith, type Happening } from '../../support/happenings';
import { EPOCH } from '../../support/traffic';

const [PC, CONTROLLER, STRANGER] = ['10.0.0.5', '10.0.0.2', '198.51.100.7'];
const timelineOf = (happenings: Happening[], around: number | null = null) =>
  hostsApi(deskOf(analysisOver(trafficWith(happenings)))).hostTimeline(PC, around);

test('logins, requests, downloads and uploads stand in order, each once, and the rest is routine', async () => {
  const logOn = (at: number, account: string) =>
    between(
      PC,
      CONTROLLER,
      at,
      'login',
      { protocol: 'kerberos', request: 'AS', account, result: 'success' },
      88,
    );
  const { moments } = await timelineOf([
    logOn(0, 'DESK$'),
    logOn(1, 'ada'),
    logOn(50, 'ada'),
    between(
      PC,
      STRANGER,
      10,
      'http',
      { method: 'GET', host: 'x.example', uri: '/a', user_agent: 'tool/1' },
      80,
    ),
    between(PC, STRANGER, 11, 'file', { protocol: 'http', name: 'a.jpg', type: 'program', size: 9000 }, 80),
    between(PC, STRANGER, 12, 'file', { protocol: 'http', name: 'b.jpg', type: 'image', size: 9000 }, 80),
    ...times(2, (at) => ({ at: 20 + at, flow: { src: PC, dst: STRANGER, srcBytes: 300_000 } })),
  ]);
  expect(moments.filter(({ isRoutine }) => !isRoutine).map(({ text, count }) => [text, count])).toEqual([
    [`Login as ada to ${CONTROLLER}`, 2],
    [`First contact with ${STRANGER}`, 5],
    ['GET x.example/a', 1],
    [`Received “a.jpg” from ${STRANGER}`, 1],
    [`Sent 600 kB to ${STRANGER}`, 2],
  ]);
});

test('a long timeline comes in a stretch around the moment asked for', async () => {
  const contacts = times(2000, (at) => ({ at, flow: { src: PC, dst: `198.18.${at >> 8}.${at & 255}` } }));
  const { moments, earlier, later } = await timelineOf(contacts, EPOCH + 1000);
  expect(earlier + moments.length + later).toBe(2000);
  expect(moments[moments.length / 2].time).toBe(EPOCH + 1000);
});

test('a hardware address tells its maker, unless software has set it', () => {
  expect(['00:00:0c:12:34:56', '02:00:0c:12:34:56'].map(makerOf)).toEqual([
    expect.stringMatching(/^Cisco/),
    'Random, or set by software',
  ]);
});
