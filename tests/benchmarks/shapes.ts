import { closeSync, mkdirSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { writeSample } from '@engine/features/sample/write-sample';
import { formatIpv4 } from '@shared/network/addresses';
import { SYN, TCP, UDP } from '@shared/network/protocols';
import { mix32, seededRandom } from '@shared/base/random';
import { BulkCapture, noise, type Ends } from './bulk-capture';

const START = 1_710_000_000;
const HOME = 0x0a400000;
const RESOLVER = HOME + 53;
const WORK_DAY = 8 * 3600;

const outside = (index: number) => ((32 + (index % 64)) << 24) | (mix32(index + 1) >>> 8);

function question(site: number, isAnswer: boolean) {
  const labels = [`site${site}`, 'example', 'net']
    .map((label) => String.fromCharCode(label.length) + label)
    .join('');
  return Buffer.from(
    `\x12\x34${isAnswer ? '\x81\x80' : '\x01\x00'}\0\x01\0\0\0\0\0\0${labels}\0\0\x01\0\x01`,
    'latin1',
  );
}

/** A day of look-ups, browsing, mail and inbound probes, in which a few hosts and sites are most of the traffic. */
function* workDay(flows: number, seed = 1, start = START, seconds = WORK_DAY) {
  const random = seededRandom(seed);
  const skewed = (count: number) => Math.floor(count * random() ** 4);
  for (let flow = 0; flow < flows; flow++) {
    const [kind, site] = [random(), skewed(50 + flows / 20)];
    const ends: Ends = {
      proto: TCP,
      src: HOME + 256 + skewed(20 + flows / 300),
      dst: outside(site),
      sport: 32768 + (flow % 28000),
      dport: 443,
    };
    if (kind < 0.35) Object.assign(ends, { proto: UDP, dst: RESOLVER, dport: 53 });
    else if (kind < 0.42)
      Object.assign(ends, {
        src: outside(1e7 + skewed(5000)),
        dst: HOME + Math.floor(random() * 8192),
        dport: [22, 23, 445, 5900][skewed(4)],
      });
    else if (kind < 0.55) ends.dport = kind < 0.52 ? 80 : [993, 587, 5223][skewed(3)];
    const isProbe = kind >= 0.35 && kind < 0.42;
    const replies = Math.min(3000, Math.ceil(Math.exp(1.2 + 2.6 * (random() + random() + random() - 1.5))));
    yield {
      time: start + (seconds * (flow + random())) / flows,
      step: 0.001 + 0.05 * random() ** 2,
      ends,
      site,
      isProbe,
      replies,
    };
  }
}

function writeWorkDay(
  path: string,
  day: ReturnType<typeof workDay>,
  options: { snapLength: number; ipv6?: boolean },
) {
  const capture = new BulkCapture(path, options);
  for (const { time, step, ends, site, isProbe, replies } of day) {
    if (isProbe) {
      capture.packet(time, ends, 0, SYN);
    } else if (ends.proto === UDP) {
      capture.packet(time, ends, 0, 0, question(site, false));
      capture.packet(time + step, ends, 1, 0, question(site, true));
    } else {
      const page = () =>
        Buffer.from(`GET /news?story=${ends.sport % 900} HTTP/1.1\r\nHost: site${site}.example.net\r\n\r\n`);
      capture.connection(
        time,
        step,
        ends,
        ends.dport === 80 ? page() : noise(200 + (site % 400), site),
        replies,
      );
    }
  }
  capture.close();
}

function writeLog(path: string, flows: number) {
  const file = openSync(path, 'w');
  let text =
    'ts,id.orig_h,id.orig_p,id.resp_h,id.resp_p,proto,duration,conn_state,orig_pkts,orig_ip_bytes,resp_pkts,resp_ip_bytes,label\n';
  for (const { time, step, ends, site, isProbe, replies } of workDay(flows)) {
    const volumes =
      ends.proto === UDP
        ? `1,${60 + (site % 30)},1,${90 + (site % 90)}`
        : `4,${360 + (site % 400)},${replies + 2},${1400 * replies - (ends.sport % 1300)}`;
    const outcome = isProbe ? '0,S0,1,40,0,0,probe' : `${(step * replies).toFixed(6)},SF,${volumes},normal`;
    text += `${time.toFixed(6)},${formatIpv4(ends.src)},${ends.sport},${formatIpv4(ends.dst)},${ends.dport},${ends.proto === UDP ? 'udp' : 'tcp'},${outcome}\n`;
    if (text.length < 1 << 20) continue;
    writeSync(file, text);
    text = '';
  }
  writeSync(file, text);
  closeSync(file);
}

function writeProbes(path: string, count: number, endsOf: (probe: number) => Omit<Ends, 'proto' | 'sport'>) {
  const capture = new BulkCapture(path, { snapLength: 96 });
  for (let probe = 0; probe < count; probe++) {
    capture.packet(
      START + (600 * probe) / count,
      { proto: TCP, sport: 1024 + (mix32(probe) % 60000), ...endsOf(probe) },
      0,
      SYN,
    );
  }
  capture.close();
}

/** Each writes its input to a path. Those marked `onRequest` are too large to run every time. */
export const SHAPES: Record<
  string,
  { about: string; onRequest?: boolean; write: (path: string) => unknown }
> = {
  sample: { about: 'the sample', write: (path) => writeSample(path) },
  full: {
    about: '2 GB of full packets',
    write: (path) => writeWorkDay(path, workDay(330_000), { snapLength: 65535 }),
  },
  million: {
    about: 'a million flows, headers only',
    write: (path) => writeWorkDay(path, workDay(1e6), { snapLength: 96 }),
  },
  log: { about: 'a million labelled rows of CSV', write: (path) => writeLog(path, 1e6) },
  ipv6: {
    about: 'all IPv6',
    write: (path) => writeWorkDay(path, workDay(300_000), { snapLength: 128, ipv6: true }),
  },
  elephant: {
    about: 'one huge flow',
    write(path) {
      const capture = new BulkCapture(path, { snapLength: 64 });
      capture.connection(
        START,
        0.0001,
        { proto: TCP, src: HOME + 9, dst: outside(1), sport: 50000, dport: 443 },
        noise(300),
        1e7,
      );
      capture.close();
    },
  },
  scan: {
    about: 'a scan of two million hosts',
    write: (path) => writeProbes(path, 2e6, (probe) => ({ src: HOME + 9, dst: outside(probe), dport: 23 })),
  },
  flood: {
    about: 'a flood from two million spoofed sources',
    write: (path) => writeProbes(path, 2e6, (probe) => ({ src: outside(probe), dst: HOME + 80, dport: 80 })),
  },
  spoofed: {
    about: 'a flood from a million sources all over IPv4',
    onRequest: true,
    write: (path) =>
      writeProbes(path, 1e6, (probe) => ({ src: mix32(probe + 1), dst: HOME + 80, dport: 80 })),
  },
  files: {
    about: '3,000 small files',
    write(path) {
      mkdirSync(path);
      for (let file = 0; file < 3000; file++) {
        writeWorkDay(join(path, `${1000 + file}.pcap`), workDay(20, file, START + 60 * file, 50), {
          snapLength: 256,
        });
      }
    },
  },
  tenfold: {
    about: 'ten million flows',
    onRequest: true,
    write: (path) => writeWorkDay(path, workDay(1.05e7, 1, START, 10 * WORK_DAY), { snapLength: 64 }),
  },
};
