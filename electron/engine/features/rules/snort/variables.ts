import { UserError } from '@shared/base/errors';

/** Left open in a stored rule, and filled in by each case. */
export const HOME = 'HOME_NET';

const SERVERS = ['DNS', 'FTP', 'HTTP', 'SIP', 'SMTP', 'SQL', 'SSH', 'TELNET'];

/** For variables that no imported file defines. */
export const DEFAULT_VARIABLES: ReadonlyMap<string, string> = new Map([
  ['EXTERNAL_NET', `!$${HOME}`],
  ...SERVERS.map((service): [string, string] => [`${service}_SERVERS`, `$${HOME}`]),
  ['HTTP_PORTS', '[80,3128,8000,8008,8080,8888]'],
  ['FILE_DATA_PORTS', '[$HTTP_PORTS,110,143]'],
  ['FTP_PORTS', '21'],
  ['SSH_PORTS', '22'],
  ['SIP_PORTS', '[5060,5061]'],
  ['ORACLE_PORTS', '1521'],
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
    this.assumed.set(`$${name}`, usual);
    const value = this.expand(usual, depth);
    return value === usual ? `$${name}` : value;
  }
}
