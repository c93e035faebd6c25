import { formatBytes, formatCount, plural } from '@shared/base/units';
import type { EventKind } from '@shared/traffic/event-kinds';
import { splitRows, sum, tallyValues, type Rows } from '../../../base/columns/rows';
import { address, listed, serviceWords } from '../../../detect/kit/words';
import { maskLabels, maskTokens, maskUri } from '../../../network/masking';
import { serviceOf } from '../../../network/ports';
import { WAY } from '../../../traffic/behaviours/parties';
import type { Scene } from '../../../traffic/behaviours/scene';
import type { EventTable } from '../../../traffic/events/event-tables';
import { textAt } from '../../../traffic/text-dictionary';
import type { Traffic } from '../../../traffic/traffic';
import { eventsOfFlows } from './events-of-flows';

const MOST_LINES = 4;
const MOST_EXCHANGES = 3;
/** Of a kind, no more are read to find its first few different sentences. */
const MOST_EVENTS = 5000;
const LONGEST_TEXT = 160;
const AGENT = / by “[^”]*”/;
const LARGEST_FORM = 16_384;
/** Types of file that a request's own line says enough about. */
const PLAIN_FILES = ['page', 'text', 'image', 'media', 'data', ''];

const shortened = (text: string): string =>
  (text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text).replace(/\p{C}/gu, '·');

/** The whole URL of a request, as sent. */
export function urlOf({ events: { http, texts }, flows }: Traffic, row: number, server: string): string {
  const [uri, port] = [textAt(texts, http.uri[row]), flows.dport[http.flow[row]]];
  const host = textAt(texts, http.host[row]) || server;
  if (!uri.startsWith('/')) return uri;
  return `http://${/^[^[].*:/.test(host) ? `[${host}]` : host}${port === 80 ? '' : `:${port}`}${uri}`;
}

interface Wording {
  scene: Scene;
  /** There are many events, which sizes would keep from being counted together. */
  isBrief?: boolean;
  /** A name, an account or one of the protocol's own words. */
  name: (code: number) => string;
  /** Any other captured text. Pseudonymised reports withhold what stands in these quotes. */
  quoted: (code: number) => string;
}

const phrase = (...parts: (string | false | 0)[]): string => parts.filter(Boolean).join(' ');

/** Only these fields of events reach a report. An empty sentence leaves the event out. */
const SENTENCES: { [Kind in EventKind]?: (table: EventTable<Kind>, row: number, words: Wording) => string } =
  {
    http(http, row, { scene, name, quoted, isBrief }) {
      const url = urlOf(scene.traffic, row, address(scene, scene.traffic.flows.dst[http.flow[row]]));
      const [sent, got] = isBrief ? [0, 0] : [http.request_bytes[row], http.response_bytes[row]];
      const type = name(http.true_type[row]);
      const request = phrase(
        name(http.method[row]),
        shortened(maskUri(url).replaceAll(' ', '%20')),
        sent > 0 && `with ${formatBytes(sent)}`,
        http.user_agent[row] && `by ${quoted(http.user_agent[row])}`,
      );
      const answer = phrase(
        `status ${http.status[row]}`,
        got > 0 && `with ${formatBytes(got)}`,
        got > 0 && type && `(${type})`,
      );
      return request && (http.status[row] > 0 ? `${request}: ${answer}` : request);
    },
    file(file, row, { name, quoted }) {
      const isPlain = PLAIN_FILES.includes(name(file.type[row]));
      if (
        isPlain &&
        name(file.protocol[row]) === 'http' &&
        !(file.upload[row] && file.size[row] > LARGEST_FORM)
      )
        return '';
      const what = phrase(
        file.upload[row] ? 'Sent' : 'Fetched',
        file.name[row] ? quoted(file.name[row]) : 'a file',
      );
      // A short text, such as a login form, could be guessed from its hash.
      const hash =
        !isPlain &&
        file.sha256[row] &&
        (file.complete[row] ? `, SHA-256 ${name(file.sha256[row])}` : ', incomplete');
      return `${what} (${[name(file.type[row]) || 'unknown type', ...(file.size[row] > 0 ? [formatBytes(file.size[row])] : [])].join(', ')})${hash || ''}`;
    },
    mail: (mail, row, { name, quoted }) =>
      phrase(
        'Mail',
        mail.sender[row] && `from ${name(mail.sender[row])}`,
        mail.recipients[row] && `to ${name(mail.recipients[row])}`,
        mail.subject[row] && `about ${quoted(mail.subject[row])}`,
        mail.attachments[row] && `with ${quoted(mail.attachments[row])}`,
      ),
    login(login, row, { name }) {
      const result = name(login.result[row]);
      // People type their password where the account belongs, and that login then fails.
      const account = result === 'success' ? name(login.account[row]) : maskTokens(name(login.account[row]));
      return (
        result &&
        account &&
        `${result === 'success' ? 'Login' : 'Failed login'} as ${account} by ${name(login.protocol[row]).toUpperCase().replace('KERBEROS', 'Kerberos')}`
      );
    },
    smb: (smb, row, { name, quoted }) =>
      ['write', 'rename', 'delete'].includes(name(smb.action[row]))
        ? phrase(
            'SMB',
            name(smb.action[row]),
            'of',
            quoted(smb.path[row]),
            smb.share[row] && `on ${name(smb.share[row])}`,
          )
        : '',
    rpc: (rpc, row, { name }) =>
      rpc.operation[row]
        ? phrase(
            'Call of',
            name(rpc.operation[row]),
            rpc.interface_name[row] && `in ${name(rpc.interface_name[row])}`,
          )
        : '',
    tls: (tls, row, { name }) =>
      phrase(
        tls.server_name[row] && `Encrypted connection to ${name(tls.server_name[row])}`,
        tls.server_name[row] && tls.self_signed[row] === 1 && 'with a self-signed certificate',
      ),
    dns: (dns, row, { scene, name }) =>
      dns.query[row]
        ? phrase(
            'Look-up of',
            maskLabels(textAt(scene.traffic.events.texts, dns.query[row])),
            dns.type[row] && `(${name(dns.type[row])})`,
          )
        : '',
    industrial: (request, row, { name }) =>
      request.changes[row]
        ? phrase(
            name(request.function_name[row]) || 'A change',
            request.target[row] && `on ${name(request.target[row])}`,
          )
        : '',
  };

function eventLines<Kind extends EventKind>(kind: Kind, flows: Rows, words: Wording): string[] {
  const { events, flows: all } = words.scene.traffic;
  const table = events[kind] as EventTable<Kind>;
  const rows = eventsOfFlows(table, flows, all.count);
  const counts = new Map<string, number>();
  for (const row of rows.subarray(0, MOST_EVENTS)) {
    const sentence = SENTENCES[kind]?.(table, row, { ...words, isBrief: rows.length > MOST_LINES + 1 });
    if (sentence) counts.set(sentence, (counts.get(sentence) ?? 0) + 1);
  }
  const least = rows.length > MOST_EVENTS ? 'at least ' : '';
  // The one login that worked must not drown among those that failed.
  const failuresLast = [...counts].sort(([a], [b]) => +a.startsWith('Failed') - +b.startsWith('Failed'));
  const lines = failuresLast.map(([sentence, count], at, all) => {
    const agent = AGENT.exec(sentence)?.[0];
    const line =
      agent && all[at - 1]?.[0].includes(agent) ? sentence.replace(agent, ' by the same') : sentence;
    return count > 1 ? `${line}, ${least}${count === 2 ? 'twice' : `${formatCount(count)} times`}` : line;
  });
  return lines.length <= MOST_LINES + 1
    ? lines
    : lines
        .slice(0, MOST_LINES)
        .with(
          -1,
          `${lines[MOST_LINES - 1]}; and ${least}${formatCount(lines.length - MOST_LINES)} more like these`,
        );
}

/** How much went which way: for each of a few pairs of hosts, or else in all. */
function exchangeLines(scene: Scene, rows: Rows): string[] {
  const { flows, texts, provides } = scene.traffic;
  const pairs = provides.addresses && provides.sizes ? splitRows(rows, 1, flows.src, flows.dst) : [];
  const hostsAt = (own: Rows, end: Uint32Array): string => {
    const { distinct, commonest } = tallyValues(own, end, 1);
    return distinct === 1 ? address(scene, commonest[0]) : plural(distinct, 'host');
  };
  return (pairs.length > MOST_EXCHANGES ? [rows] : pairs).flatMap((own) => {
    const [sent, received] = [sum(own, flows.srcBytes), sum(own, flows.dstBytes)];
    const services = tallyValues(own, (flow) => serviceOf(flows.proto[flow], flows.dport[flow]));
    const isLookUp = flows.dport[own[0]] === 53;
    const names = tallyValues(own, flows.name);
    const name = !isLookUp && names.distinct === 1 ? textAt(texts, names.commonest[0]) : '';
    const [from, to] = [hostsAt(own, flows.src), hostsAt(own, flows.dst)];
    const on =
      services.distinct > services.commonest.length
        ? plural(services.distinct, 'port')
        : listed(services.commonest.map(serviceWords));
    return sent + received > 0
      ? `${from} sent ${formatBytes(sent)} to ${name && name !== to ? `${name} ${scene.parties.way[own[0]] === WAY.proxy ? 'through' : 'at'} ${to}` : to} on ${on}${received > 0 ? `, and received ${formatBytes(received)}` : ''}`
      : [];
  });
}

/** What some flows carried, in a few lines that hold no value of a parameter, header or form. */
export function particularsOf(scene: Scene, flows: Rows): string[] {
  const { texts } = scene.traffic.events;
  const words: Wording = {
    scene,
    name: (code) => shortened(textAt(texts, code)),
    quoted: (code) => `“${shortened(maskTokens(textAt(texts, code))).replace(/[“”]/g, '"')}”`,
  };
  const kinds = Object.keys(SENTENCES) as EventKind[];
  return [...kinds.flatMap((kind) => eventLines(kind, flows, words)), ...exchangeLines(scene, flows)];
}
