import { formatBytes } from '@shared/base/units';
import { selectRows, type Rows } from '../../../base/columns/rows';
import { MEANING_OF_CALL, type Meaning } from '../../../network/operations';
import { isMachineAccount } from '../../../network/windows-codes';
import { addressText } from '../../../traffic/address-book';
import { NO_FLOW, type EventTable } from '../../../traffic/events/event-tables';
import { eventTexts } from '../../../traffic/events/readers';
import { hasRole } from '../../../traffic/identities/roles';
import type { Diary } from './diary';

const NOTABLE_FILES = ['program', 'script', 'archive', 'document'];
const EVERYDAY_CALLS: Meaning[] = [
  'prove machine',
  'print',
  'watch printer',
  'look up account',
  'list shares',
  'open services',
  'open service',
];
const BROWSER = /^Mozilla\/.*(Firefox|Safari|Trident|MSIE)/;
/** Of one party, further requests add little. */
const REQUESTS_PER_PARTY = 5;

const parts = (...texts: (string | false)[]): string => texts.filter(Boolean).join(' · ');

function rowsOf(diary: Diary, { count, flow }: Pick<EventTable, 'count' | 'flow'>): Rows {
  return selectRows(count, (row) => flow[row] !== NO_FLOW && diary.takesPart(flow[row]));
}

function noteLogins(diary: Diary): void {
  const { traffic } = diary.scene;
  const { login } = traffic.events;
  const text = eventTexts(traffic);
  const seen = new Set<string>();
  for (const row of rowsOf(diary, login)) {
    const [flow, protocol, account, result] = [
      login.flow[row],
      text(login.protocol[row]),
      text(login.account[row]),
      text(login.result[row]),
    ];
    const isSession = protocol === 'ssh' || protocol === 'rdp';
    if (!isSession && (!account || (protocol === 'kerberos' && !result))) continue;
    const isCaller = diary.isCaller(flow);
    const key = `${protocol} ${account.toLowerCase()} ${result} ${diary.peerKey(flow)} ${isCaller}`;
    if (text(login.request[row]) === 'TGS' && (result === 'failure' || seen.has(key))) continue;
    seen.add(key);
    diary.note('login', key, flow, login.time[row], () => {
      const what = isSession
        ? `${protocol.toUpperCase()} session`
        : result === 'failure'
          ? 'Failed login'
          : 'Login';
      return {
        text: `${what}${account && ` as ${account}`} ${isCaller ? 'to' : 'from'} ${diary.peer(flow)}`,
        detail: parts(
          protocol === 'kerberos' ? 'Kerberos' : protocol.toUpperCase(),
          text(login.domain[row]),
          text(login.error[row]),
          isSession && text(login.client_software[row]),
        ),
        isRoutine:
          isMachineAccount(account) ||
          (!isCaller && result === 'success' && hasRole(traffic, diary.host, 'controller')),
      };
    });
  }
}

/** What programs other than browsers ask for. */
function noteRequests(diary: Diary): void {
  const { traffic } = diary.scene;
  const { http } = traffic.events;
  const text = eventTexts(traffic);
  const asked = new Map<number, Set<number>>();
  for (const row of rowsOf(diary, http)) {
    const flow = http.flow[row];
    if (
      !diary.isCaller(flow) ||
      !http.uri[row] ||
      BROWSER.test(text(http.user_agent[row])) ||
      text(http.method[row]) === 'CONNECT'
    )
      continue;
    const uris = asked.get(diary.peerKey(flow)) ?? new Set();
    if (uris.size === REQUESTS_PER_PARTY && !uris.has(http.uri[row])) continue;
    asked.set(diary.peerKey(flow), uris.add(http.uri[row]));
    diary.note('request', `${diary.peerKey(flow)} ${http.uri[row]}`, flow, http.time[row], () => {
      const uri = text(http.uri[row]);
      return {
        text: `${text(http.method[row])} ${uri.startsWith('/') ? text(http.host[row]) : ''}${uri}`,
        detail: parts(
          http.status[row] > 0 && `Status ${http.status[row]}`,
          text(http.user_agent[row]) || 'No user agent',
        ),
        isRoutine:
          diary.isWithVendor(flow) ||
          (diary.scene.inside[traffic.flows.dst[flow]] === 1 && diary.scene.parties.of[flow] === 0),
      };
    });
  }
}

function noteFiles(diary: Diary): void {
  const { traffic } = diary.scene;
  const { file, mail } = traffic.events;
  const text = eventTexts(traffic);
  for (const row of rowsOf(diary, file)) {
    const [flow, type, protocol] = [file.flow[row], text(file.type[row]), text(file.protocol[row])];
    const isSent = (file.upload[row] === 1) === diary.isCaller(flow);
    if (!NOTABLE_FILES.includes(type) && (protocol === 'http' || !file.upload[row])) continue;
    diary.note(
      isSent ? 'upload' : 'download',
      `file ${file.name[row]} ${file.sha256[row]} ${diary.peerKey(flow)}`,
      flow,
      file.time[row],
      () => ({
        text: `${isSent ? 'Sent' : 'Received'} ${file.name[row] ? `“${text(file.name[row])}”` : 'a file'} ${isSent ? 'to' : 'from'} ${diary.peer(flow)}`,
        detail: parts(
          type,
          file.size[row] >= 0 && formatBytes(file.size[row]),
          protocol.toUpperCase(),
          file.sha256[row] !== 0 && `SHA-256 ${text(file.sha256[row])}`,
        ),
        isRoutine:
          diary.isWithVendor(flow) ||
          (isSent && !diary.isCaller(flow)) ||
          (protocol === 'smb' && type !== 'program' && type !== 'script'),
      }),
    );
  }
  for (const row of rowsOf(diary, mail)) {
    if (!diary.isCaller(mail.flow[row])) continue;
    diary.note(
      'upload',
      `mail ${mail.recipients[row]} ${mail.subject[row]}`,
      mail.flow[row],
      mail.time[row],
      () => ({
        text: `Sent mail to ${text(mail.recipients[row]) || diary.peer(mail.flow[row])}`,
        detail: parts(text(mail.subject[row]), text(mail.attachments[row])),
        isRoutine: hasRole(traffic, diary.host, 'mail server'),
      }),
    );
  }
}

function noteOperations(diary: Diary): void {
  const { traffic } = diary.scene;
  const { rpc, industrial } = traffic.events;
  const text = eventTexts(traffic);
  const note = (flow: number, time: number, operation: string, detail: string, isRoutine: boolean): void =>
    void diary.note('operation', `${operation} ${diary.peerKey(flow)}`, flow, time, () => ({
      text: `${operation} ${diary.isCaller(flow) ? 'on' : 'by'} ${diary.peer(flow)}`,
      detail,
      isRoutine,
    }));
  for (const row of rowsOf(diary, rpc)) {
    const [name, operation] = [text(rpc.interface_name[row]), text(rpc.operation[row])];
    const meaning = MEANING_OF_CALL.get(`${name} ${operation}`);
    if (meaning)
      note(rpc.flow[row], rpc.time[row], operation, parts(name, meaning), EVERYDAY_CALLS.includes(meaning));
  }
  for (const row of rowsOf(diary, industrial))
    if (industrial.changes[row])
      note(
        industrial.flow[row],
        industrial.time[row],
        text(industrial.function_name[row]),
        text(industrial.target[row]),
        false,
      );
}

function noteLeases(diary: Diary): void {
  const { traffic } = diary.scene;
  const { link } = traffic.events;
  const text = eventTexts(traffic);
  const address = addressText(traffic.addresses, diary.host);
  for (let row = 0; row < link.count; row++) {
    if (text(link.action[row]) !== 'ack' || text(link.address[row]) !== address) continue;
    diary.note('lease', link.mac[row], link.flow[row], link.time[row], () => ({
      text: `The address was leased to ${text(link.mac[row])}`,
      detail: parts('DHCP', text(link.target[row])),
      isRoutine: false,
    }));
  }
}

export function noteEvents(diary: Diary): void {
  for (const note of [noteLeases, noteLogins, noteRequests, noteFiles, noteOperations]) note(diary);
}
