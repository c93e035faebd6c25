import { describe, expect, test } from 'vitest';
import { rpcCallNamed } from '@engine/network/rpc';
import { alarms, between, times, type Happening } from '../../support/happenings';

const [PC, SERVER, CONTROLLER, SECOND] = ['10.0.1.50', '10.0.0.20', '10.0.0.2', '10.0.0.3'];
const desk = (at: number) => `10.0.1.${at + 1}`;

const ticket = (from: string, at: number, facts: object, to = CONTROLLER) =>
  between(
    from,
    to,
    at,
    'login',
    { protocol: 'kerberos', request: 'AS', result: 'success', cipher: 'aes256-cts-hmac-sha1-96', ...facts },
    88,
  );
const call = (from: string, to: string, at: number, endpoint: string, operation: string) =>
  between(from, to, at, 'rpc', rpcCallNamed(endpoint, operation));
const onShare = (at: number, share: string, action: string, path: string, more = {}) =>
  between(PC, SERVER, at, 'smb', {
    action,
    share: `\\\\files\\${share}`,
    path,
    status: 'SUCCESS',
    size: 900,
    ...more,
  });

/** Twelve people log on, and fetch their policies. */
const DOMAIN = times(12, (at) => [
  ticket(desk(at), 60 * at, {
    account: `user${at}`,
    result: '',
    error: 'KDC_ERR_PREAUTH_REQUIRED',
    unproved: true,
  }),
  ticket(desk(at), 60 * at + 1, { account: `user${at}`, service: 'krbtgt/CORP' }),
  ticket(desk(at), 60 * at + 2, { account: `user${at}`, request: 'TGS', service: 'cifs/dc' }),
  call(desk(at), CONTROLLER, 60 * at + 3, 'netlogon', 'NetrServerAuthenticate3'),
  call(desk(at), CONTROLLER, 60 * at + 4, 'drsuapi', 'DRSCrackNames'),
  between(desk(at), CONTROLLER, 60 * at + 5, 'smb', {
    action: 'read',
    share: '\\\\dc\\SYSVOL',
    path: 'corp\\scripts\\logon.bat',
  }),
]);
const DETECTORS = ['accounts', 'remote-execution', 'secrets', 'reconnaissance', 'share-damage'];

const refusal = { result: 'failure', error: 'KDC_ERR_PREAUTH_FAILED' };
const roast = (at: number, service: string, from = PC) =>
  ticket(from, at, { request: 'TGS', account: 'ada', service, cipher: 'rc4-hmac' });
const service = (to: string, at: number, from = PC) => [
  call(from, to, at, 'svcctl', 'CreateServiceW'),
  call(from, to, at + 1, 'svcctl', 'StartServiceW'),
];
const search = (filter: string) =>
  between(PC, CONTROLLER, 100, 'ldap', { base: 'DC=corp', scope: 'subtree', filter }, 389);
const document = (at: number) => `team\\${at % 7}\\file${at}.${['docx', 'xlsx', 'pdf'][at % 3]}`;

const CASES: [name: string, title: RegExp, severity: string, attack: Happening[], twin: Happening[]][] = [
  [
    'spraying, but not a terminal server’s mistyping users',
    /10.0.1.50 tried passwords for 21 accounts on 10.0.0.2, and got in/,
    'high',
    times(21, (at) => ticket(PC, 100 + 20 * at, { account: `staff${at}`, ...(at === 9 ? {} : refusal) })),
    times(40, (at) => [
      ticket(PC, 20 * at, { account: `stafg${at % 6}`, ...refusal }),
      ticket(PC, 20 * at + 9, { account: `staff${at}` }),
    ]),
  ],
  [
    'enumeration, but not one person’s typing errors',
    /tested which of 30 accounts exist/,
    'high',
    times(30, (at) =>
      ticket(PC, at / 10, { account: `name${at}`, result: 'failure', error: 'KDC_ERR_C_PRINCIPAL_UNKNOWN' }),
    ),
    [
      ...times(4, (at) =>
        ticket(PC, 8 * at, { account: `ad${at}`, result: 'failure', error: 'KDC_ERR_C_PRINCIPAL_UNKNOWN' }),
      ),
      ticket(PC, 40, { account: 'ada' }),
    ],
  ],
  [
    'guessing, but not a stored password that is out of date',
    /guess the password/,
    'high',
    times(74, (at) =>
      between(PC, SERVER, at / 2, 'login', { protocol: 'ntlm', account: 'admin', result: 'failure' }),
    ),
    times(600, (at) =>
      between(PC, SERVER, 30 * at, 'login', { protocol: 'ntlm', account: 'backup', result: 'failure' }),
    ),
  ],
  [
    'Kerberoasting, but not a ticket for an old database',
    /tickets for 5 service accounts/,
    'high',
    times(5, (at) => roast(100 + at, `app${at}/server${at}`)),
    [roast(100, 'MSSQLSvc/db:1433'), { at: 101, flow: { src: PC, dst: SERVER, dport: 1433 } }],
  ],
  [
    'AS-REP roasting, but not the logon of such an account',
    /tickets for 2 accounts without a password/,
    'high',
    times(2, (at) => ticket(PC, 100 + at, { account: `old${at}`, unproved: true, asked_cipher: 'rc4-hmac' })),
    [
      ticket(PC, 100, { account: 'old', unproved: true }),
      ticket(PC, 101, { account: 'old', request: 'TGS', service: 'cifs/dc' }),
    ],
  ],
  [
    'a remote service, but not a look at one',
    /10.0.1.50 created a service on 10.0.0.20/,
    'high',
    service(SERVER, 100),
    ['OpenSCManagerW', 'OpenServiceW', 'QueryServiceStatus'].map((operation) =>
      call(PC, SERVER, 100, 'svcctl', operation),
    ),
  ],
  [
    'services on every host, but not from the server that they all call',
    /created a service on 12 hosts/,
    'high',
    times(12, (at) => service(desk(at), 800 + at)),
    times(12, (at) => [{ at, flow: { src: desk(at), dst: SERVER } }, ...service(desk(at), 800 + at, SERVER)]),
  ],
  [
    'WMI, but not a monitor’s rounds',
    /executed a WMI method/,
    'high',
    [call(PC, SERVER, 100, 'IWbemServices', 'ExecMethod')],
    times(48, (at) => call(SERVER, desk(at % 12), 100 * at, 'IWbemServices', 'ExecMethod')),
  ],
  [
    'a WinRM shell, but not forwarded event logs',
    /WinRM/,
    'medium',
    [between(PC, SERVER, 100, 'http', { uri: '/wsman', status: 200 }, 5985)],
    [between(PC, SERVER, 100, 'http', { uri: '/wsman/subscriptions/1/1', status: 200 }, 5985)],
  ],
  [
    'a program on an administrative share, but not on a team’s',
    /wrote a program to an administrative share of 10.0.0.20/,
    'high',
    [onShare(100, 'ADMIN$', 'write', 'update.exe')],
    [onShare(100, 'tools', 'write', 'update.exe')],
  ],
  [
    'replication, but not between controllers',
    /10.0.1.50 is no domain controller, yet asked for directory replication from 10.0.0.2/,
    'high',
    [call(PC, CONTROLLER, 100, 'drsuapi', 'DRSGetNCChanges')],
    [
      ticket(desk(1), 9, { account: 'user1' }, SECOND),
      call(SECOND, CONTROLLER, 100, 'drsuapi', 'DRSGetNCChanges'),
    ],
  ],
  [
    'a storm of Netlogon authentications, but not a broken trust',
    /storm of Netlogon authentications/,
    'high',
    times(200, (at) => call(PC, CONTROLLER, at / 50, 'netlogon', 'NetrServerAuthenticate2')),
    times(200, (at) => call(PC, CONTROLLER, 15 * at, 'netlogon', 'NetrServerAuthenticate3')),
  ],
  [
    'saved registry hives, but not a value that is read',
    /dumped registry hives/,
    'high',
    [call(PC, SERVER, 100, 'winreg', 'BaseRegSaveKey')],
    [call(PC, SERVER, 100, 'winreg', 'BaseRegQueryValue')],
  ],
  [
    'a copy of the directory’s database, but not of a document',
    /copied a file that holds credentials/,
    'high',
    [onShare(100, 'C$', 'open', 'Windows\\NTDS\\ntds.dit', { status: '' })],
    [onShare(100, 'C$', 'read', 'Users\\sam\\security.docx')],
  ],
  [
    'coercion, but not printing',
    /coerce authentication from 10.0.0.2/,
    'high',
    [
      call(PC, CONTROLLER, 100, 'spoolss', 'RpcRemoteFindFirstPrinterChangeNotificationEx'),
      { at: 101, flow: { src: CONTROLLER, dst: PC, dport: 445 } },
    ],
    ['RpcGetPrinter', 'RpcRemoteFindFirstPrinterChangeNotificationEx'].map((operation) =>
      call(PC, CONTROLLER, 100, 'spoolss', operation),
    ),
  ],
  [
    'a hunt for sessions, but not what every host does',
    /enumerated the users’ sessions on 12 hosts/,
    'high',
    times(12, (at) => call(PC, desk(at), 800 + at, 'srvsvc', 'NetrSessionEnum')),
    times(12, (at) => call(desk(at), SERVER, 60 * at, 'srvsvc', 'NetrSessionEnum')),
  ],
  [
    'a search for accounts with service names, but not for one account',
    /searched over LDAP for privileged or weak accounts/,
    'medium',
    [search('(&(objectClass=user)(servicePrincipalName=*))')],
    [search('(&(objectClass=user)(sAMAccountName=ada))'), search('(servicePrincipalName=host/desk)')],
  ],
  [
    'mass renaming, but not saving by way of a temporary file',
    /renamed 40 files/,
    'high',
    times(40, (at) => onShare(at, 'team', 'rename', document(at), { new_path: `${document(at)}.x7q` })),
    times(40, (at) => [
      onShare(at, 'team', 'rename', document(at), { new_path: `${at}.tmp` }),
      onShare(at, 'team', 'rename', `~${at}.tmp`, { new_path: document(at) }),
    ]),
  ],
  [
    'files replaced by copies, but not a folder that is copied',
    /renamed 40 files/,
    'high',
    times(40, (at) => [
      onShare(at, 'team', 'write', `${document(at)}.x7q`),
      onShare(at, 'team', 'delete', document(at)),
    ]),
    times(400, (at) => [
      onShare(at, 'team', 'read', document(at)),
      onShare(at, 'team', 'write', `copy\\${document(at)}`),
    ]),
  ],
];

describe.each(CASES)('%s', (_, title, severity, attack, twin) => {
  test('is told amid a domain, and in a capture of its own', () => {
    expect(alarms(DETECTORS, [...DOMAIN, ...attack])).toMatchObject([
      { title: expect.stringMatching(title), severity, subject: PC },
    ]);
    expect(alarms(DETECTORS, attack)).toMatchObject([{ title: expect.stringMatching(title) }]);
  });

  test('the twin is quiet', () => {
    expect(alarms(DETECTORS, [...DOMAIN, ...twin])).toEqual([]);
  });
});

test('a controller that is only seen to replicate is known by its ticket', () => {
  const pull = call(SECOND, CONTROLLER, 1, 'drsuapi', 'DRSGetNCChanges');
  const shown = between(SECOND, CONTROLLER, 0, 'login', {
    protocol: 'kerberos',
    request: 'AP',
    service: 'E3514235-4B06-11D1-AB04-00C04FC2DCD2/guid/corp',
  });
  expect(alarms(DETECTORS, [shown, pull])).toEqual([]);
});
