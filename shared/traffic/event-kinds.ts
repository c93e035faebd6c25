/** What a missing value is: the empty text, or NaN. A flag that is not known is false. */
export type EventFieldType = 'text' | 'number' | 'bytes' | 'seconds' | 'time' | 'flag';

export interface EventField<Type extends EventFieldType = EventFieldType> {
  type: Type;
  about: string;
}

const fieldOf =
  <Type extends EventFieldType>(type: Type) =>
  (about: string): EventField<Type> => ({ type, about });
const text = fieldOf('text');
const number = fieldOf('number');
const bytes = fieldOf('bytes');
const seconds = fieldOf('seconds');
const time = fieldOf('time');
const flag = fieldOf('flag');

/**
 * What happens inside connections. Decoders and log readers fill these tables alike, and the filter, the grids, SQL
 * and the exports all follow from this description. No field holds a password or a cookie.
 */
export const EVENT_KINDS = {
  dns: {
    title: 'DNS',
    about: 'One row per question, also of mDNS, LLMNR and NBNS',
    fields: {
      protocol: text('dns, mdns, llmnr or nbns'),
      query: text('The name asked for, in lower case'),
      type: text('Record type: A, AAAA, TXT, … or its number'),
      rcode: text('NOERROR, NXDOMAIN, …; empty without a response'),
      answers: text('Addresses, names and texts of the answer, set apart by spaces'),
      query_bytes: bytes('Size of the question'),
      answer_bytes: bytes('Size of the response'),
      wait: seconds('Time to the response'),
    },
  },
  http: {
    title: 'HTTP',
    about: 'One row per request, or per response whose request was not seen',
    fields: {
      method: text('GET, POST, CONNECT, …'),
      host: text('The host asked for, in lower case and without a port'),
      uri: text('The target, as sent'),
      user_agent: text('The client’s name for itself'),
      referrer: text('The page that led here'),
      status: number('Status of the response'),
      declared_type: text('Media type that the server declared'),
      true_type: text('Type of the response by its content, as in file.type'),
      request_bytes: bytes('Size of the request’s body'),
      response_bytes: bytes('Size of the response’s body'),
    },
  },
  tls: {
    title: 'TLS',
    about: 'One row per handshake of TLS or QUIC',
    fields: {
      protocol: text('tls or quic'),
      server_name: text('The name asked for, in lower case'),
      version: text('1.0, 1.1, 1.2 or 1.3, or SSL 3'),
      alpn: text('The application protocol chosen, or else first offered'),
      ja3: text('JA3 fingerprint of the client'),
      ja4: text('JA4 fingerprint of the client'),
      subject: text('Subject of the server’s certificate'),
      issuer: text('Its issuer'),
      names: text('Its alternative names, set apart by spaces'),
      not_before: time('Start of its validity'),
      not_after: time('End of its validity'),
      self_signed: flag('It signed itself'),
      sha1: text('Its SHA-1 fingerprint, as lists of bad certificates give it'),
    },
  },
  login: {
    title: 'Logins',
    about: 'One row per attempt to authenticate, and per SSH or RDP greeting',
    fields: {
      protocol: text('kerberos, ntlm, ldap, ftp, telnet, smtp, pop3, imap, http, socks, ssh or rdp'),
      account: text('The account, without realm or domain'),
      domain: text('Its realm or domain'),
      result: text('success or failure; empty if it was not seen, or if the server only asked for proof'),
      request: text('Kind of request: AS, TGS or AP for Kerberos, else the mechanism'),
      service: text('The service that a ticket is for'),
      cipher: text('The ticket’s cipher'),
      asked_cipher: text('The cipher that the client put first'),
      error: text('The server’s error, by name'),
      workstation: text('The client’s name for its machine'),
      server_name: text('The server’s name for its machine'),
      unproved: flag('A first ticket was asked for without proof of the password'),
      client_software: text('The client’s banner'),
      server_software: text('The server’s banner'),
    },
  },
  smb: {
    title: 'SMB',
    about:
      'One row per operation on a share, file or pipe; all reads of an open file are one, as are its writes',
    fields: {
      action: text('connect, open, read, write, rename, delete, or encrypted for a session that hides them'),
      share: text('\\\\server\\name'),
      path: text('File or pipe, as sent'),
      new_path: text('The name after a rename'),
      account: text('Who is logged in'),
      status: text('SUCCESS, or the error by name'),
      size: bytes('Bytes read or written'),
    },
  },
  rpc: {
    title: 'RPC',
    about: 'One row per DCE-RPC call, over TCP or a pipe',
    fields: {
      interface: text('UUID of the interface, in lower case'),
      interface_name: text('svcctl, drsuapi, …'),
      opnum: number('Number of the operation'),
      operation: text('Its name'),
      pipe: text('The pipe that carried it'),
    },
  },
  ldap: {
    title: 'LDAP',
    about: 'One row per search of a directory that is not encrypted',
    fields: {
      base: text('Where the search starts'),
      scope: text('base, one level or subtree'),
      filter: text('What it looks for, as in RFC 4515'),
      results: number('Entries that were seen to come back'),
    },
  },
  mail: {
    title: 'Mail',
    about: 'One row per message sent',
    fields: {
      greeting: text('The client’s name for itself'),
      sender: text('Envelope sender'),
      recipients: text('Envelope recipients, set apart by spaces'),
      subject: text('Subject'),
      attachments: text('Names of its attachments, set apart by commas'),
      size: bytes('Size of the message'),
    },
  },
  file: {
    title: 'Files',
    about: 'One row per body or file, in either direction',
    fields: {
      protocol: text('http, smb, ftp, smtp, pop3 or imap'),
      name: text('Its name, or the last part of its URI'),
      type: text('By content: program, script, archive, document, image, media, page, text or data'),
      mime: text('Media type by content'),
      size: bytes('Bytes seen, after undoing chunks and compression'),
      sha256: text('Of those bytes'),
      complete: flag('No part is missing'),
      upload: flag('The flow’s originator sent it'),
    },
  },
  industrial: {
    title: 'Industrial',
    about: 'One row per request of Modbus, DNP3 or S7',
    fields: {
      protocol: text('modbus, dnp3 or s7'),
      function: number('Function code'),
      function_name: text('Its name'),
      target: text('Unit and address, outstation or memory area'),
      changes: flag('It writes, or controls the device'),
      error: text('The device’s refusal, by name'),
    },
  },
  link: {
    title: 'Addresses',
    about: 'One row per message of ARP, neighbour discovery or DHCP',
    fields: {
      protocol: text('arp, nd or dhcp; frame for the first packet that a neighbour sends or forwards'),
      action: text('ask, answer, announce, probe, router, send or forward; for DHCP, its message type'),
      address: text('The address that the sender claims, or is given'),
      mac: text('The hardware address that goes with it'),
      target: text('The address asked for, or answered to; for DHCP, the server'),
      frame_mac: text('The hardware address that sent the frame'),
      host_name: text('The client’s name for its machine'),
      vendor: text('The client’s vendor class'),
      gateway: text('The router that DHCP names'),
      resolver: text('The name server that DHCP names'),
    },
  },
} satisfies Record<string, { title: string; about: string; fields: Record<string, EventField> }>;

export type EventKind = keyof typeof EVENT_KINDS;
export type EventFields<Kind extends EventKind> = (typeof EVENT_KINDS)[Kind]['fields'];
export const EVENT_KIND_NAMES = Object.keys(EVENT_KINDS) as EventKind[];

/** The table of a field such as `dns.query`. */
export function kindOfField(field: string): EventKind | undefined {
  return EVENT_KIND_NAMES.find((kind) => field.startsWith(`${kind}.`));
}

export function fieldsOfKind(kind: EventKind): [name: string, field: EventField][] {
  return Object.entries<EventField>(EVENT_KINDS[kind].fields);
}
