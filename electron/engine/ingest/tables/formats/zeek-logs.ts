import { ABSENT, TCP, UDP } from '@shared/network/protocols';
import { dnsTypeName, RCODES } from '../../../network/dns-codes';
import { industrialCode, industrialFunction } from '../../../network/industrial';
import { kindOfMediaType } from '../../../network/media-types';
import { rpcCallNamed } from '../../../network/rpc';
import type { EventFacts } from '../../../traffic/events/event-tables';
import {
  account,
  certificate,
  hostName,
  kerberosOutcome,
  lastSegment,
  mailbox,
  nameService,
  pipeName,
  resultOf,
  tlsVersion,
} from '../events/facts';
import type { EventLog } from '../rows/format';

interface ZeekLog extends EventLog {
  /** For records that do not name their log: each entry lists fields that only this log has together. */
  marks: string[];
  /** Fields of other logs that share the marks. */
  unless?: string;
}

const SMB_ACTION = /_(OPEN|READ|WRITE|RENAME|DELETE)$/;
const FROM_DHCP_SERVER = ['offer', 'ack', 'nak'];

function industrial(protocol: string, name: string): EventFacts<'industrial'> {
  const facts = industrialFunction(protocol, industrialCode(protocol, name));
  return { ...facts, function_name: facts.function_name ?? (name.startsWith('unknown') ? '' : name) };
}

/** Zeek's logs of what happens inside connections, by their `#path`. */
export const ZEEK_LOGS: Record<string, ZeekLog> = {
  dns: {
    marks: ['qtype', 'qtype_name', 'rcode', 'rcode_name', 'query', 'rejected'],
    service: 'dns',
    answered: (log) => log.text('rcode') !== '' || log.text('rcode_name') !== '',
    tell(log, out, row) {
      const protocol = nameService(row.dport);
      const type = log.number('qtype') >= 0 ? dnsTypeName(log.number('qtype')) : log.text('qtype_name');
      out.add('dns', {
        protocol,
        query: log.text('query').toLowerCase(),
        type: type === '*' ? 'ANY' : type,
        rcode: RCODES[log.number('rcode')] ?? log.text('rcode_name').toUpperCase(),
        // Zeek puts "TXT" and the length before each text.
        answers: log
          .list('answers')
          .map((answer) => answer.replace(/(^| )TXT \d+ /g, '$1'))
          .join(' '),
        wait: log.number('rtt'),
      });
    },
  },
  http: {
    marks: ['trans_depth request_body_len', 'method uri', 'host status_code'],
    unless: 'call_id',
    proto: TCP,
    service: 'http',
    answered: (log) => log.number('status_code') > 0,
    tell(log, out) {
      const [uri, status] = [log.text('uri'), log.number('status_code') || NaN];
      out.add('http', {
        method: log.text('method'),
        host: hostName(log.text('host')),
        uri,
        user_agent: log.text('user_agent'),
        referrer: log.text('referrer'),
        status,
        true_type: kindOfMediaType(log.list('resp_mime_types')[0] ?? ''),
        request_bytes: log.number('request_body_len'),
        response_bytes: status ? log.number('response_body_len') : NaN,
      });
      for (const file of [...log.list('orig_fuids'), ...log.list('resp_fuids')])
        out.add('file', { name: lastSegment(uri) }, file, 'lends');
      const user = log.text('username');
      const result = status ? resultOf(status !== 401 && status !== 407) : '';
      if (user) out.add('login', { protocol: 'http', request: 'Basic', ...account(user), result });
    },
  },
  quic: {
    marks: ['client_initial_dcid'],
    proto: UDP,
    service: 'quic',
    answered: (log) => log.text('server_scid') !== '',
    tell(log, out) {
      const facts = { server_name: hostName(log.text('server_name')), alpn: log.text('client_protocol') };
      out.add('tls', { protocol: 'quic', version: '1.3', ...facts }, log.text('uid'), 'answers');
    },
  },
  ssl: {
    marks: ['established', 'server_name', 'ssl_history', 'cipher resumed'],
    proto: TCP,
    service: 'tls',
    answered: (log) => log.flag('established') || log.text('cipher') !== '',
    tell(log, out) {
      const version = tlsVersion(log.text('version'));
      out.add(
        'tls',
        {
          protocol: version.startsWith('DTLS') ? 'tls' : '',
          server_name: hostName(log.text('server_name')),
          version,
          alpn: log.text('next_protocol'),
          ja3: log.text('ja3'),
          ja4: log.text('ja4'),
          ...certificate(log.text('subject'), log.text('issuer')),
        },
        log.list('cert_chain_fps')[0] ?? log.list('cert_chain_fuids')[0] ?? log.text('uid'),
      );
    },
  },
  x509: {
    marks: ['certificate.subject', 'certificate.serial'],
    tell(log, out) {
      const facts = {
        ...certificate(log.text('certificate.subject'), log.text('certificate.issuer')),
        names: [...log.list('san.dns'), ...log.list('san.ip')].join(' '),
        not_before: log.time('certificate.not_valid_before'),
        not_after: log.time('certificate.not_valid_after'),
      };
      out.add('tls', facts, log.text('fingerprint') || log.text('id'), 'lends');
    },
  },
  files: {
    marks: ['fuid seen_bytes', 'fuid source mime_type'],
    proto: TCP,
    connection: (log) => log.list('conn_uids')[0],
    ends(log) {
      const [sender, receiver] = [log.list('tx_hosts')[0], log.list('rx_hosts')[0]];
      return log.flag('is_orig') ? [sender, receiver] : [receiver, sender];
    },
    answered: () => true,
    tell(log, out) {
      const protocol = log.text('source').toLowerCase().replace('_data', '');
      // Zeek also counts certificates as files.
      if (['ssl', 'dtls', 'quic', 'rdp', 'krb', 'krb_tcp'].includes(protocol)) return;
      const [name, mime, upload] = [log.text('filename'), log.text('mime_type'), log.flag('is_orig')];
      const size = log.number('seen_bytes');
      const complete = !(
        log.number('missing_bytes') > 0 ||
        log.number('total_bytes') > size ||
        log.flag('timedout')
      );
      const facts = { protocol, name, type: kindOfMediaType(mime), mime, size, complete, upload };
      out.add('file', { ...facts, sha256: log.text('sha256') }, log.text('fuid'));
      // By default smb_files.log has no reads and writes.
      if (protocol === 'smb')
        out.add('smb', { action: upload ? 'write' : 'read', path: name, size }, log.text('fuid'), 'answers');
    },
  },
  kerberos: {
    marks: ['request_type', 'till', 'client service'],
    proto: ABSENT,
    service: 'kerberos',
    answered: (log) => log.text('success') !== '',
    tell(log, out) {
      const [client, service] = [log.text('client'), log.text('service')];
      if (!client && !service) return;
      const slash = client.includes('/') ? client.lastIndexOf('/') : client.length;
      out.add('login', {
        protocol: 'kerberos',
        account: account(client.slice(0, slash)).account,
        domain: client.slice(slash + 1),
        request: log.text('request_type') || 'AP',
        service,
        cipher: log.text('cipher'),
        ...kerberosOutcome(log.text('error_msg'), log.flag('success')),
      });
    },
  },
  ntlm: {
    marks: ['domainname', 'server_nb_computer_name', 'username hostname'],
    proto: TCP,
    answered: () => true,
    tell(log, out) {
      out.add('login', {
        protocol: 'ntlm',
        account: account(log.text('username')).account,
        domain: log.text('domainname') || account(log.text('username')).domain,
        workstation: log.text('hostname'),
        server_name: log.text('server_dns_computer_name') || log.text('server_nb_computer_name'),
        result: log.text('success') && resultOf(log.flag('success')),
        error: log.text('status').replace('SUCCESS', ''),
      });
    },
  },
  smb_mapping: {
    marks: ['share_type'],
    proto: TCP,
    service: 'smb',
    answered: () => true,
    tell: (log, out) => out.add('smb', { action: 'connect', share: log.text('path'), status: 'SUCCESS' }),
  },
  smb_files: {
    marks: ['action name', 'action path'],
    proto: TCP,
    service: 'smb',
    answered: () => true,
    tell(log, out) {
      const action = SMB_ACTION.exec(log.text('action'))?.[1].toLowerCase();
      if (!action) return;
      const name = log.text('name').replace('<share_root>', '');
      const moves = action === 'read' || action === 'write';
      const paths = action === 'rename' ? { path: log.text('prev_name'), new_path: name } : { path: name };
      const size = moves ? log.number('data_len_req') : NaN;
      out.add('smb', { action, share: log.text('path'), ...paths, size }, moves ? log.text('fuid') : '');
    },
  },
  dce_rpc: {
    marks: ['endpoint operation'],
    proto: TCP,
    answered: () => true,
    tell(log, out) {
      const pipe = pipeName(log.text('named_pipe'));
      out.add('rpc', { ...rpcCallNamed(log.text('endpoint'), log.text('operation')), pipe });
    },
  },
  smtp: {
    marks: ['helo', 'mailfrom', 'rcptto'],
    proto: TCP,
    service: 'smtp',
    answered: () => true,
    tell(log, out) {
      const [sender, recipients] = [mailbox(log.text('mailfrom')), log.list('rcptto').map(mailbox).join(' ')];
      if (!sender && !recipients) return;
      out.add('mail', { greeting: log.text('helo'), sender, recipients, subject: log.text('subject') });
    },
  },
  ssh: {
    marks: ['auth_attempts', 'auth_success', 'client server', 'cipher_alg'],
    proto: TCP,
    service: 'ssh',
    answered: (log) => log.text('server') !== '',
    tell(log, out) {
      out.add('login', {
        protocol: 'ssh',
        client_software: log.text('client'),
        server_software: log.text('server'),
        result: log.text('auth_success') && resultOf(log.flag('auth_success')),
      });
    },
  },
  rdp: {
    marks: ['security_protocol', 'cookie cert_count', 'keyboard_layout'],
    proto: TCP,
    service: 'rdp',
    answered: (log) => log.text('security_protocol') !== '' || log.text('result') !== '',
    tell(log, out) {
      const facts = { workstation: log.text('client_name'), client_software: log.text('client_build') };
      out.add('login', { protocol: 'rdp', ...account(log.text('cookie')), ...facts });
    },
  },
  ftp: {
    marks: ['user command reply_code'],
    proto: TCP,
    service: 'ftp',
    answered: () => true,
    tell(log, out) {
      const [user, code] = [log.text('user'), log.number('reply_code')];
      if (user === '<unknown>' || /^(USER|AUTH|ADAT)$/.test(log.text('command'))) return;
      // By default Zeek logs transfers only, which show that a login came before.
      const facts = { protocol: 'ftp', account: user, result: code ? resultOf(code !== 530) : '' };
      out.add('login', facts, code === 530 ? '' : `${log.text('uid')} ${user}`, 'repeats');
    },
  },
  ldap: {
    marks: ['message_id opcode', 'message_id opcodes'],
    proto: TCP,
    service: 'ldap',
    answered: (log) => log.text('result') !== '',
    tell(log, out) {
      const field = (name: string): string => log.text(name) || log.text(`${name}s`);
      const [operation, result] = [field('opcode'), field('result')];
      if (!operation.startsWith('bind') || /progress/i.test(result)) return;
      const simple = /simple/i.test(operation);
      out.add('login', {
        protocol: 'ldap',
        ...account(field('object')),
        // The argument of a simple bind is the password.
        request: simple ? 'simple' : /sasl/i.test(operation) ? field('argument') : '',
        result: result && resultOf(result === 'success'),
        error: result === 'success' ? '' : result,
      });
    },
  },
  ldap_search: {
    marks: ['message_id result_count'],
    proto: TCP,
    service: 'ldap',
    answered: (log) => log.text('result') !== '',
    tell(log, out) {
      const scope = log.text('scope');
      out.add('ldap', {
        base: log.text('base_object'),
        scope: { single: 'one level', tree: 'subtree' }[scope] ?? scope,
        filter: log.text('filter'),
        results: log.number('result_count'),
      });
    },
  },
  dhcp: {
    marks: ['msg_types', 'mac assigned_ip', 'mac assigned_addr'],
    proto: UDP,
    service: 'dhcp',
    connection: (log) => log.list('uids')[0],
    answered: () => true,
    tell(log, out, row) {
      const given = log.text('assigned_addr') || log.text('assigned_ip');
      const wanted = log.text('requested_addr') || log.text('client_addr');
      // Before Zeek 2.6, a row was a lease.
      for (const type of log.has('msg_types') ? log.list('msg_types') : ['ack']) {
        const action = type.toLowerCase();
        const fromServer = FROM_DHCP_SERVER.includes(action);
        out.add('link', {
          protocol: 'dhcp',
          action,
          address: fromServer ? given : wanted,
          mac: log.text('mac'),
          target: log.text('server_addr') || row.word(row.columns.dst),
          host_name: log.text('host_name'),
          vendor: fromServer ? '' : log.text('client_software'),
        });
      }
    },
  },
  modbus: {
    marks: ['func pdu_type', 'func exception', 'func uid'],
    proto: TCP,
    service: 'modbus',
    answered: (log) => log.text('pdu_type') !== 'REQ',
    tell(log, out) {
      const name = log.text('func').replace(/_EXCEPTION$/, '');
      const facts = {
        ...industrial('modbus', name),
        target: log.text('unit') && `unit ${log.text('unit')}`,
        error: log.text('exception'),
      };
      // Newer versions log the request and the response apart.
      out.add(
        'industrial',
        facts,
        `${log.text('uid')} ${log.text('tid')}`,
        log.text('pdu_type') === 'RESP' ? 'answers' : 'takes',
      );
    },
  },
  dnp3: {
    marks: ['fc_request', 'fc_reply'],
    proto: TCP,
    service: 'dnp3',
    answered: (log) => log.text('fc_reply') !== '',
    tell(log, out) {
      const name = log.text('fc_request');
      if (name && name !== 'CONFIRM') out.add('industrial', industrial('dnp3', name));
    },
  },
  notice: {
    marks: ['note'],
    ends: (log) => [log.text('src'), log.text('dst')],
    signature: (log) => log.text('note'),
    minor: /^(SSL|Software|Conn|Weird|ProtocolDetector|CaptureLoss|PacketFilter)::/,
  },
};
