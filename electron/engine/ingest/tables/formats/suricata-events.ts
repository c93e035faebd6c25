import { industrialFunction } from '../../../network/industrial';
import { isObject, type JsonObject } from '../cells/json';
import type { EventCollector } from '../events/event-collector';
import {
  account,
  certificate,
  hostName,
  kerberosOutcome,
  lastSegment,
  mailbox,
  nameService,
  resultOf,
  tlsVersion,
} from '../events/facts';
import { textOf, type LogRecord } from '../events/log-record';
import type { EventLog } from '../rows/format';

const SMB_COMMAND = /^SMB[12]_COMMAND_(?:NT_)?(TREE_CONNECT|CREATE|READ|WRITE|RENAME|DELETE|SET_INFO)/;
const SMB_ACTIONS: Partial<Record<string, string>> = { TREE_CONNECT: 'connect', CREATE: 'open' };
/** Suricata gives the words of libmagic, where it is set to. */
const MAGIC: [kind: string, words: RegExp][] = [
  ['script', /script|batch file|shortcut/i],
  ['program', /executable|^ELF|Mach-O|\(JAR\)|MSI Installer/],
  ['document', /^PDF|Microsoft (Word|Excel|PowerPoint|OOXML)|Composite Document|Rich Text/],
  ['archive', /archive|compressed|ISO 9660/],
  ['image', /image|bitmap|icon/],
  ['media', /audio|video|media|MPEG/i],
  ['page', /HTML/],
  ['text', /text|JSON|XML/],
  ['data', /./],
];

const objects = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.filter(isObject) : []);
const keyIn = (log: LogRecord, ...parts: string[]): string => [log.text('flow_id'), ...parts].join(' ');
const isDnsResponse = (log: LogRecord): boolean => /^(answer|response)$/.test(log.text('dns.type'));
const spoke = (): boolean => true;

/** A call follows the binding that names its interface, in another record. */
function tellRpc(log: LogRecord, out: EventCollector, at: string, pipe?: string): void {
  const key = keyIn(log, log.text('smb.fuid'));
  const bound = objects(log.value(`${at}.interfaces`));
  const uuid = textOf((bound.find(({ ack_result: result }) => result === 0) ?? bound[0])?.uuid).toLowerCase();
  const opnum = log.has(`${at}.opnum`) ? log.number(`${at}.opnum`) : log.number(`${at}.req.opnum`);
  if (opnum >= 0) out.add('rpc', { interface: uuid, opnum, pipe }, key);
  else if (uuid) out.add('rpc', { interface: uuid, pipe }, key, 'lends');
}

function tellSmb(log: LogRecord, out: EventCollector): void {
  const status = log.text('smb.status').replace(/^STATUS_/, '');
  const result = status && status !== 'MORE_PROCESSING_REQUIRED' ? resultOf(status === 'SUCCESS') : '';
  const outcome = { result, error: result === 'failure' ? status : '' };
  if (log.has('smb.ntlmssp.user')) {
    const [name, domain, workstation] = ['user', 'domain', 'host'].map((key) =>
      log.text(`smb.ntlmssp.${key}`),
    );
    out.add('login', { protocol: 'ntlm', account: name, domain, workstation, ...outcome });
  }
  if (log.has('smb.kerberos')) {
    const ticket = {
      domain: log.text('smb.kerberos.realm'),
      service: log.list('smb.kerberos.snames').join('/'),
    };
    out.add('login', { protocol: 'kerberos', request: 'AP', ...ticket, ...outcome });
  }
  const path = log.text('smb.filename').replace('<share_root>', '');
  if (log.has('smb.dcerpc')) return tellRpc(log, out, 'smb.dcerpc', path);
  const command = SMB_COMMAND.exec(log.text('smb.command'))?.[1];
  if (!command) return;
  const share = log.text('smb.share') || log.text('smb.named_pipe');
  const tree = keyIn(log, log.text('smb.session_id'), log.text('smb.tree_id'));
  const action = SMB_ACTIONS[command] ?? command.toLowerCase();
  if (action === 'connect') out.add('smb', { share }, tree, 'lends');
  if (log.has('smb.rename')) {
    const paths = { path: log.text('smb.rename.from'), new_path: log.text('smb.rename.to') };
    out.add('smb', { action: 'rename', share, ...paths, status }, tree);
  } else if (log.text('smb.access') === 'delete on close')
    out.add('smb', { action: 'delete', share, path, status }, tree);
  else if (command !== 'SET_INFO') out.add('smb', { action, share, path, status }, tree);
}

/** Suricata's records of what happens inside connections, by their `event_type`. */
export const EVE_LOGS = new Map(
  Object.entries<EventLog>({
    dns: {
      service: 'dns',
      eitherWay: true,
      answered: isDnsResponse,
      tell(log, out, row) {
        // Version 3 lists the questions.
        const [question] = objects(log.value('dns.queries'));
        const query = (textOf(question?.rrname) || log.text('dns.rrname')).toLowerCase();
        const type = textOf(question?.rrtype) || log.text('dns.rrtype');
        const facts = { protocol: nameService(Math.min(row.sport, row.dport)), query, type };
        const key = keyIn(log, log.text('dns.id'), query);
        if (!isDnsResponse(log)) return out.add('dns', facts, key);
        const grouped = log.value('dns.grouped');
        const detailed = objects(log.value('dns.answers')).map(({ rdata }) => rdata);
        const values = detailed.length > 0 || !isObject(grouped) ? detailed : Object.values(grouped).flat();
        const answers = values.map(textOf).filter(Boolean).join(' ') || log.text('dns.rdata');
        out.add('dns', { ...facts, rcode: log.text('dns.rcode'), answers }, key, 'answers');
      },
    },
    http: {
      service: 'http',
      answered: (log) => log.has('http.status'),
      tell(log, out) {
        out.add('http', {
          method: log.text('http.http_method'),
          host: hostName(log.text('http.hostname')),
          uri: log.text('http.url'),
          user_agent: log.text('http.http_user_agent'),
          referrer: log.text('http.http_refer'),
          status: log.number('http.status'),
          declared_type: log.text('http.http_content_type').toLowerCase(),
          response_bytes: log.has('http.status') ? log.number('http.length') : NaN,
        });
      },
    },
    tls: {
      service: 'tls',
      answered: spoke,
      tell(log, out) {
        out.add('tls', {
          protocol: 'tls',
          server_name: hostName(log.text('tls.sni')),
          version: tlsVersion(log.text('tls.version')),
          alpn: log.text('tls.server_alpns') || log.text('tls.client_alpns'),
          ja3: log.text('tls.ja3.hash'),
          ja4: log.text('tls.ja4'),
          ...certificate(log.text('tls.subject'), log.text('tls.issuerdn')),
          sha1: log.text('tls.fingerprint').replaceAll(':', ''),
          names: log.list('tls.subjectaltname').join(' '),
          not_before: log.time('tls.notbefore'),
          not_after: log.time('tls.notafter'),
        });
      },
    },
    quic: {
      service: 'quic',
      eitherWay: true,
      tell(log, out) {
        const hello = {
          server_name: hostName(log.text('quic.sni')),
          ja3: log.text('quic.ja3.hash'),
          ja4: log.text('quic.ja4'),
        };
        if (hello.server_name || hello.ja3)
          out.add('tls', { protocol: 'quic', version: '1.3', ...hello }, keyIn(log), 'repeats');
      },
    },
    // The source of such a record sent the file.
    fileinfo: {
      eitherWay: true,
      answered: spoke,
      tell(log, out) {
        const [protocol, name] = [
          log.text('app_proto').replace(/-data$|2$/, ''),
          log.text('fileinfo.filename'),
        ];
        out.add('file', {
          protocol,
          name: protocol === 'http' ? lastSegment(name) : name,
          type: MAGIC.find(([, words]) => words.test(log.text('fileinfo.magic')))?.[0],
          size: log.number('fileinfo.size'),
          sha256: log.text('fileinfo.sha256'),
          complete: log.text('fileinfo.state') === 'CLOSED' && !log.flag('fileinfo.gaps'),
          upload: true,
        });
      },
    },
    smb: { service: 'smb', answered: spoke, tell: tellSmb },
    dcerpc: { service: 'dce-rpc', answered: spoke, tell: (log, out) => tellRpc(log, out, 'dcerpc') },
    krb5: {
      service: 'kerberos',
      eitherWay: true,
      answered: (log) => !log.text('krb5.msg_type').endsWith('_REQ'),
      tell(log, out) {
        const field = (name: string): string => log.text(`krb5.${name}`).replace(/^<(empty|none)>$/, '');
        const type = field('msg_type');
        const facts = {
          protocol: 'kerberos',
          request: /^KRB_(AS|TGS|AP)_/.exec(field('failed_request') || type)?.[1],
          account: field('cname'),
          domain: field('realm'),
          service: field('sname'),
        };
        if (type.endsWith('_REQ')) return out.add('login', facts, keyIn(log));
        const outcome = kerberosOutcome(field('error_code'), type.endsWith('_REP'));
        const cipher = field('ticket_encryption') || field('encryption');
        out.add('login', { ...facts, ...outcome, cipher }, keyIn(log), 'answers');
      },
    },
    ssh: {
      service: 'ssh',
      answered: (log) => log.has('ssh.server'),
      tell(log, out) {
        const [client, server] = ['client', 'server'].map((side) => {
          const software = log.text(`ssh.${side}.software_version`);
          return software && `SSH-${log.text(`ssh.${side}.proto_version`)}-${software}`;
        });
        out.add('login', { protocol: 'ssh', client_software: client, server_software: server });
      },
    },
    rdp: {
      service: 'rdp',
      eitherWay: true,
      tell(log, out) {
        const step = log.text('rdp.event_type');
        const client = {
          workstation: log.text('rdp.client.client_name'),
          client_software: log.text('rdp.client.build'),
        };
        if (step === 'initial_request')
          out.add('login', { protocol: 'rdp', ...account(log.text('rdp.cookie')) }, keyIn(log));
        if (step === 'connect_request')
          out.add('login', { protocol: 'rdp', ...client }, keyIn(log), 'answers');
      },
    },
    ftp: {
      service: 'ftp',
      answered: spoke,
      tell(log, out) {
        const [command, code] = [log.text('ftp.command'), log.number('ftp.completion_code')];
        if (command === 'USER')
          out.add('login', { account: log.text('ftp.command_data') }, keyIn(log), 'lends');
        if (command === 'PASS')
          out.add('login', { protocol: 'ftp', result: code ? resultOf(code < 300) : '' }, keyIn(log));
      },
    },
    smtp: {
      service: 'smtp',
      answered: spoke,
      tell(log, out) {
        if (!log.has('smtp.mail_from')) return;
        out.add('mail', {
          greeting: log.text('smtp.helo'),
          sender: mailbox(log.text('smtp.mail_from')),
          recipients: log.list('smtp.rcpt_to').map(mailbox).join(' '),
          subject: log.text('email.subject'),
          attachments: log.list('email.attachment').join(', '),
        });
      },
    },
    modbus: {
      service: 'modbus',
      answered: (log) => log.has('modbus.response'),
      tell(log, out) {
        if (!log.has('modbus.request')) return;
        const address = log.text('modbus.request.read.address') || log.text('modbus.request.write.address');
        out.add('industrial', {
          ...industrialFunction('modbus', log.number('modbus.request.function_raw')),
          target: `unit ${log.text('modbus.request.unit_id')}${address && `, address ${address}`}`,
          error: log
            .text('modbus.response.exception.code')
            .replace(/(?<=[a-z])(?=[A-Z])/g, '_')
            .toUpperCase(),
        });
      },
    },
    dhcp: {
      service: 'dhcp',
      eitherWay: true,
      tell(log, out, row) {
        const isReply = log.text('dhcp.type') === 'reply';
        const fields = isReply ? ['assigned_ip'] : ['requested_ip', 'client_ip'];
        out.add('link', {
          protocol: 'dhcp',
          action: log.text('dhcp.dhcp_type'),
          address: fields.map((name) => log.text(`dhcp.${name}`)).find((text) => text && text !== '0.0.0.0'),
          mac: log.text('dhcp.client_mac'),
          target: isReply ? row.word(row.columns.src) : '',
          host_name: log.text('dhcp.hostname'),
          gateway: log.text('dhcp.routers'),
          resolver: log.text('dhcp.dns_servers'),
          vendor: log.text('dhcp.vendor_class_identifier'),
        });
      },
    },
  }),
);
