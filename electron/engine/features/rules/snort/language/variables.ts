import { UserError } from '@shared/base/errors';

/** Left open in a stored rule, and filled in by each case. */
export const HOME = 'HOME_NET';

const SERVERS = ['DNS', 'FTP', 'HTTP', 'SIP', 'SMTP', 'SQL', 'SSH', 'TELNET', 'DC'];
const INDUSTRIAL = ['DNP3', 'ENIP', 'MODBUS'].flatMap((name) => [`${name}_CLIENT`, `${name}_SERVER`]);
const HTTP_PORTS =
  '80,81,311,383,591,593,901,1220,1414,1741,1830,2301,2381,2809,3037,3128,3702,4343,4848,5250,6988,7000,7001,' +
  '7144,7145,7510,7777,7779,8000,8008,8014,8028,8080,8085,8088,8090,8118,8123,8180,8181,8243,8280,8300,8800,' +
  '8888,8899,9000,9060,9080,9090,9091,9443,9999,11371,34443,34444,41080,50002,55555';

/** For variables that no imported file defines. The ports are those of Snort's own configuration. */
export const DEFAULT_VARIABLES: ReadonlyMap<string, string> = new Map([
  ['EXTERNAL_NET', `!$${HOME}`],
  ...SERVERS.map((service): [string, string] => [`${service}_SERVERS`, `$${HOME}`]),
  ...INDUSTRIAL.map((name): [string, string] => [name, `$${HOME}`]),
  ['AIM_SERVERS', '$EXTERNAL_NET'],
  ['HTTP_PORTS', `[${HTTP_PORTS}]`],
  ['FILE_DATA_PORTS', '[$HTTP_PORTS,110,143]'],
  ['FTP_PORTS', '[21,2100,3535]'],
  ['MAIL_PORTS', '[110,143]'],
  ['SSH_PORTS', '22'],
  ['SIP_PORTS', '[5060,5061,5600]'],
  ['ORACLE_PORTS', '1024:'],
  ['GTP_PORTS', '[2123,2152,3386]'],
  ['TEREDO_PORTS', '3544'],
  ['DNP3_PORTS', '20000'],
  ['MODBUS_PORTS', '502'],
  ['SHELLCODE_PORTS', '!80'],
]);

export const LONGEST_RULE = 65_536;
const DEEPEST = 16;

/** Writes out the variables that files have defined, so that a stored rule stands by itself. */
export class Variables {
  /** The defaults that rules have relied on. */
  readonly assumed = new Map<string, string>();
  private readonly expanded = new Map<string, string>();

  constructor(private readonly defined: ReadonlyMap<string, string>) {}

  expand(header: string, depth = 0): string {
    let length = header.length;
    return header.replace(/\$(\w+)/g, (_, name: string) => {
      if (depth > DEEPEST) throw new UserError(`$${name} is defined by itself.`);
      const value = this.expanded.get(name) ?? this.valueOf(name, depth + 1);
      this.expanded.set(name, value);
      if ((length += value.length) > LONGEST_RULE) throw new UserError(`$${name} is too long.`);
      return value;
    });
  }

  private valueOf(name: string, depth: number): string {
    const defined = this.defined.get(name);
    if (defined !== undefined) return this.expand(defined, depth);
    const usual = DEFAULT_VARIABLES.get(name);
    if (name === HOME) this.assumed.set(`$${name}`, 'the home networks of each case');
    if (usual === undefined) return `$${name}`;
    this.assumed.set(`$${name}`, usual.replaceAll(',', ', '));
    const value = this.expand(usual, depth);
    return value === usual ? `$${name}` : value;
  }
}
