/** What is typed into a shell and what comes back, after POSIX and the Windows command reference. */
import { anyOf, words } from './patterns';

/** No language has these as words. */
const TELLING = words(`whoami ifconfig ipconfig systeminfo tasklist netstat nltest quser qwinsta getent`);
/** These are words or names too, unless an argument follows. */
const PLAIN =
  words(`id ls dir pwd uname hostname ps env cat type more head tail cd rm del cp copy mv mkdir touch
  chmod chown find findstr grep echo printf wget curl tftp ftpget nc ncat netcat socat telnet ssh ping nslookup dig arp
  route sh bash zsh dash ksh busybox cmd powershell pwsh python python2 python3 perl ruby php sudo su crontab kill pkill
  taskkill useradd passwd base64 tar df which who w last finger ss mkfifo nohup certutil bitsadmin mshta rundll32
  regsvr32 schtasks wmic cscript attrib icacls ver exit`);
const FOLDER = /(?:\/(?:usr\/)?(?:local\/)?s?bin\/)/.source;
/** An option, a path, a URL or an address. */
const ARGUMENT =
  /["']?(?:--?[a-z]|\+x|\/[a-z.*]|\/(?:$|[;&|])|\.{1,2}\/|~\/|[a-z]:[\\/]|(?:https?|ftp):\/\/|\d{1,3}(?:\.\d{1,3}){3}|[0-7]{3} [\w/.*])/
    .source;
const PHRASE = anyOf(
  /net1? (?:user|group|localgroup|view|use|share|accounts)\b(?= \/| \\|$|[;&|"]| \S{1,40}(?:$| \/| \S{1,40} \/))/,
  /ps (?:aux|ax)|ip (?:a|addr|route)$|reg (?:query|add|save) hk|sc (?:query|create)\b|query user$|wmic \w{2,20} (?:get|call|list)\b/,
  /(?:cat|type|more) [\w.-]{1,40}\.(?:txt|php|conf|config|ini|xml|log|sh)\b|echo [^\n;&|]{1,200}(?:\| ?(?:base64|sh|bash)\b|>>? ?[\w.]{0,40}[/.])/,
  /(?:get|invoke)-(?:process|childitem|content|expression|webrequest|localuser|aduser)\b/,
).source;
const END = /(?=$|[\s;&|`)'"#<>])/.source;

/** A command that no ordinary text is, in lower case, as a piece of a pattern. */
export const COMMAND = `(?:${FOLDER}?(?:${TELLING}(?:\\.exe)?${END}|${PLAIN}(?:\\.exe)? ${ARGUMENT})|${FOLDER}${PLAIN}${END}|${PHRASE})`;
/** One that might be an ordinary word. */
export const COMMAND_WORD = `(?:${PLAIN}${END})`;

const STARTS_WITH_COMMAND = new RegExp(`^(?:cd [^;&\\n]{1,200}[;&]{1,2} ?)?${COMMAND}`);
const STARTS_WITH_WORD = new RegExp(`^${PLAIN}(?: \\S{1,80}){0,2}$`);

/** Whether a whole text is a command line. */
export function readsAsCommand(text: string): 'surely' | 'maybe' | undefined {
  const line = text.slice(0, 400).trim().toLowerCase();
  return STARTS_WITH_COMMAND.test(line) ? 'surely' : STARTS_WITH_WORD.test(line) ? 'maybe' : undefined;
}

export interface Output {
  what: string;
  pattern: RegExp;
  /** A shell says it before anything is typed. */
  greets?: boolean;
}

const OUTPUTS: Output[] = [
  {
    what: 'the banner of Windows’ command line',
    pattern: /Microsoft Windows (?:\w{1,10} )?\[[^\]\n]{1,20} \d+\.\d|Windows PowerShell ?\r?\nCopyright/,
    greets: true,
  },
  { what: 'a Windows prompt', pattern: /^(?:PS )?[A-Z]:\\[^\n<>|"]{0,200}>/m, greets: true },
  {
    what: 'a Unix prompt',
    pattern: /(?<![\w.-])[\w.-]{1,32}@[\w.-]{1,64}[: ][~/\w][^\s$#]{0,120}[$#] |^(?:ba)?sh-\d\.\d{1,2}[$#] /m,
    greets: true,
  },
  {
    what: 'a shell’s complaint that it has no terminal',
    pattern:
      /no job control in this shell|can't access tty|cannot set terminal process group|built-in shell \(ash\)/,
    greets: true,
  },
  {
    what: 'a user’s identity',
    pattern: /\buid=\d{1,10}\([\w.$-]{1,32}\) gid=\d|^(?:nt authority|iis apppool)\\\w/m,
  },
  { what: 'the list of accounts', pattern: /\broot:[^:\s]{0,120}:0:0:|^User accounts for \\\\/m },
  {
    what: 'the system’s version',
    pattern: /\b(?:Linux|FreeBSD|Darwin|SunOS) [\w.-]{1,64} \d+\.\d+[.-]\S{1,60} (?:#|\w+ Kernel|FreeBSD)/,
  },
  {
    what: 'the network settings',
    pattern:
      /Windows IP Configuration|Link encap:|flags=\d{1,5}<UP,|Active (?:Internet c|C)onnections\b[^\n]{0,40}\s{1,8}Proto/,
  },
  {
    what: 'a shell’s error',
    pattern:
      /sh: (?:line )?(?:\d{1,5}: )?[^\s:]{1,60}: (?:command )?not found|is not recognized as (?:an internal|the name of a cmdlet)/,
  },
];
const LISTING = /^[-dl][-r][-w][-xs][-rwxst]{6}[.+@]? +\d|^ Directory of [A-Z]:\\/m;

export const shellOutputsIn = (text: string): Output[] => OUTPUTS.filter(({ pattern }) => pattern.test(text));

/** File servers list folders too, so this tells only beside a command. */
export const hasListing = (text: string): boolean => LISTING.test(text);
