/**
 * The grammar of input that breaks out of the place a program has for it. The classes are those of CWE-74 and its
 * children, and of OWASP's Web Security Testing Guide. Patterns see decoded text in lower case with single spaces,
 * and every repetition in them is bounded.
 */
import { COMMAND, COMMAND_WORD } from './commands';
import { packedIn, plainOf } from './encodings';
import { anyOf } from './patterns';

export const TECHNIQUES = {
  sql: 'SQL injection',
  command: 'shell command injection',
  path: 'path traversal',
  inclusion: 'file inclusion',
  lookup: 'look-up injection',
  template: 'template or expression injection',
  code: 'code injection',
  object: 'object injection',
  script: 'script injection',
  entity: 'XML entity injection',
  header: 'header injection',
  filter: 'query filter injection',
};
export type Technique = keyof typeof TECHNIQUES;

/** No ordinary input has it; hardly any has; some has. */
export const CERTAINTY = { sure: 2, likely: 1, hint: 0 } as const;

interface Rule {
  technique: Technique;
  certainty: number;
  pattern: RegExp;
  /** It also tells within a long text or a file, which may quote anything else. */
  anywhere?: boolean;
  unless?: RegExp;
}

const { sure, likely, hint } = CERTAINTY;
const rule = (
  technique: Technique,
  certainty: number,
  patterns: (RegExp | string)[],
  more?: Partial<Rule>,
): Rule => ({
  technique,
  certainty,
  pattern: anyOf(...patterns),
  ...more,
});

/** Consoles and dashboards send whole statements, which break out of nothing. */
const STATEMENT =
  /^[( ]{0,4}(?:select|with|insert|update|delete|create|alter|show|explain|set|begin|drop|use)\s/;
const JOINED = /(?:['")]\s?|\d\s|^)(?:or|and|xor|having|where|rlike|\|\||&&)[\s(]{0,5}(?:not\s)?/.source;
const LITERAL = /(?:-?\d{1,12}|'[^']{0,20}'|"[^"]{0,20}")/.source;
const SYSTEM_FILE =
  /(?:etc\/(?:passwd|shadow|group|hosts|issue)\b|proc\/(?:self|version)\b|(?:win|boot|system)\.ini\b|system32[/\\]|web-inf\/|\.ssh\/|bin\/(?:ba)?sh\b|wp-config\.php|web\.config|var\/log\/)/
    .source;
const UP = /(?:\.{2,4};?[/\\]{1,3}(?:\.[/\\])?)/.source;
const POP_UP = /(?:\b(?:alert|prompt|confirm|eval)\s?[(`]|document\.(?:cookie|location)|fromcharcode)/.source;

/** The most certain first. */
const RULES: Rule[] = [
  rule('lookup', sure, [/\$\{jndi:/], { anywhere: true }),
  rule(
    'template',
    sure,
    [
      /#_memberaccess|@ognl\.ognlcontext|#context\[['"]|[$%]\{[^}]{0,200}@java\.lang\.\w{1,20}@/,
      /\bt\(java\.lang\.\w{1,20}\)\.|class\.(?:module\.)?classloader[.[]|template\.utility\.execute/,
    ],
    { anywhere: true },
  ),
  rule(
    'entity',
    sure,
    [
      /<!entity\s(?:%\s)?[\w.-]{1,40}\s(?:system\s?['"](?:file|php|expect|gopher|jar|netdoc|ftp):|system\s?['"]\/)/,
      /<!entity\s%\s[\w.-]{1,40}\ssystem\s?['"]https?:/,
    ],
    {
      anywhere: true,
    },
  ),
  // Classes of common libraries that run code when an object of theirs is read.
  rule(
    'object',
    sure,
    [
      /functors\.(?:invoker|instantiate)transformer|xsltc\.trax\.templatesimpl|rowset\.jdbcrowsetimpl|runtime\.methodclosure/,
      /(?:class=|<)"?java\.lang\.processbuilder|windows\.data\.objectdataprovider|textformattingrunproperties|_\$\$nd_func\$\$_|!!python\/object\/(?:apply|new)/,
    ],
    { anywhere: true, unless: /^pk|^\xca\xfe|\n\s?at [\w.$]{1,200}\(/ },
  ),
  rule(
    'code',
    sure,
    [
      /\b(?:eval|assert|system|passthru|shell_exec|exec|popen)\s?\(\s?@?(?:\$_(?:get|post|request|cookie|server)\b|base64_decode\s?\(|gzinflate\s?\(|system\.text\.encoding|request(?:\.item|\.form|\.getparameter)?\s?[[(])/,
      /<%\s?(?:eval|execute)\srequest/,
    ],
    { anywhere: true },
  ),
  rule('code', sure, [
    `\\b(?:system|passthru|shell_exec|exec|execsync|popen)\\s?\\(\\s?['"](?:${COMMAND}|${COMMAND_WORD})`,
    /\bphpinfo\s?\(\s?\d{0,2}\)\s?[;}]|\b(?:die|echo|print|print_r|var_dump)[\s(]{1,3}@?md5\s?\(|@(?:ini_set|set_time_limit)\s?\(/,
    /-d\s?(?:allow_url_include|auto_prepend_file)\b|getruntime\(\)\.exec\(|new\s(?:java\.lang\.)?processbuilder\(/,
    /__import__\(['"](?:os|subprocess)|require\(['"]child_process|createobject\(['"]wscript\.shell|<!--\s?#exec\s/,
  ]),
  rule('template', sure, [
    /\{[{%][^}]{0,200}(?:__(?:class|globals|builtins|mro|subclasses)__|constructor\.constructor|_self\.env)/,
    /[$#]\{[^}]{0,200}\.(?:getclass\(\)|forname\()/,
  ]),
  // A function's definition at the start of a variable, which old shells ran on from.
  rule('command', sure, [/^\(\)\s?\{[^}]{0,40}\}\s?[;>]/]),
  rule('command', sure, [
    `(?:[;|\`\\n]|&&|\\s&|^&|\\d&|\\$\\()\\s?${COMMAND}`,
    `(?:^(?:\\d{1,3}(?:\\.\\d{1,3}){3}|localhost)\\s?(?:[;\\n]|[|&]{1,2})|^['"]?(?:;|&&|\\|\\|))\\s?${COMMAND_WORD}`,
    /(?:`|\$\()(?:id|pwd|ls|uname|hostname|reboot|sleep \d{1,3})[`)]|(?:[;|]|&&)\s?sleep \d{1,3}\s?(?:$|[;|&#'"])|\/dev\/(?:tcp|udp)\/[\w.-]{1,80}\/\d/,
  ]),
  rule('sql', sure, [
    /(?:\b(?:and|or|xor|select|then|if)[\s(]{1,4}|['"][+|;]{1,2}\(?|[,=])(?:pg_)?sleep\(\s?\d{1,4}(?:\.\d{1,3})?\s?[)*-]/,
    /\bbenchmark\(\d{5,12},|\bwaitfor\sdelay\s?'|dbms_pipe\.receive_message\(|\bxp_cmdshell\s?['"]/,
  ]),
  rule(
    'sql',
    sure,
    [
      /(?:['")\d]|^|null)\s?union(?:\sall|\sdistinct)?[\s(]{1,4}select\b|\bunion(?:\sall)?\sselect\s(?:null|\d{1,6}),/,
      `${JOINED}${LITERAL}\\s?(?:=|<>|!=|<|>|\\slike\\s)\\s?[-('"\\d]`,
      `${JOINED}(?:\\d{1,12}\\s?(?:[=<>]|in)\\s?)?(?:\\w{1,20}\\s?\\(|\\(){0,5}\\s?select[\\s(](?:[^\\n]{0,200}\\bfrom\\b|[\\d(@*]|\\w{1,20}\\()`,
      `${JOINED}(?:\\d{1,12}=)?(?:ascii|ord|substr|substring|mid|extractvalue|updatexml|convert|cast|elt|make_set|gtid_subset|length)\\((?:\\w{1,20}\\(|[(@\\d])`,
      /['")\d]\s?;\s?(?:drop\s(?:table|database)\s|insert\sinto\s|delete\sfrom\s|update\s[\w.]{1,40}\sset\s|exec(?:ute)?\s(?:master|xp_|sp_)|declare\s@|select\s[^\n]{1,80}\sfrom\s|create\s(?:table|function)\s|shutdown\s?--)/,
    ],
    { unless: STATEMENT },
  ),
  rule('path', sure, [
    `${UP}{2}[^\\s]{0,80}?${SYSTEM_FILE}`,
    /^(?:file:\/\/)?\/etc\/(?:passwd|shadow)\b|^(?:file:\/{2,3})?c:[/\\]{1,2}(?:windows[/\\]{1,2}win|boot)\.ini/,
  ]),
  rule('inclusion', sure, [/^(?:php:\/\/(?:filter|input)|expect:\/\/|phar:\/\/|data:\/\/text\/plain)/]),
  rule('script', sure, [
    `(?:<script[^>]{0,80}>\\s?|<\\w{1,12}[\\s/][^>]{0,120}\\bon(?:error|load|focus|toggle|mouseover)\\s?=\\s?['"]?)${POP_UP}`,
  ]),

  rule(
    'sql',
    likely,
    [
      /^[\w@.-]{1,40}'\){0,3};?\s?(?:--[\s-]{0,3}|#|\/\*)$|^[\w.-]{0,40}(?:['"]\){0,3}|\d)\s(?:order|group)\sby\s\d{1,3}\s?(?:--|#|$)|['"]\s?or\s(?:true|1)\s?(?:--|#)/,
      /'\s?or\s?'\w{0,10}'?\s?=\s?'|'\s(?:delete\sfrom|drop\stable)\s\w/,
      /\(\s?(?:select\s\(?)?case\swhen\s\(?\d{1,9}=\d/,
    ],
    {
      unless: STATEMENT,
    },
  ),
  rule('command', likely, [
    /(?:[;|]|&&)\s?(?:echo\s\w{1,40}\s?(?:$|[;|&$#])|nslookup\s[\w-]{1,63}\.\w)|\S;\s?(?:ls|pwd|uname)$|\s(?:\||&&)\s(?:id|ls|dir|pwd|uname)$/,
  ]),
  rule('lookup', likely, [/\$\{(?:env|sys|java|ctx|script|url|dns):[\w:]/]),
  rule('template', likely, [/(?:\{\{|[$#%*@]\{{1,2}|<%=)\s?\(?\d{1,9}\s?\*\s?'?\d{1,9}'?\)?\s?(?:\}|%>)/]),
  rule('code', likely, [
    /^['");\s]{0,6}<\?php\s|\bphpinfo\(\)|^call_user_func(?:_array)?$|\bresponse\.write\s?\(|<!--\s?#include\s(?:file|virtual)=/,
  ]),
  rule(
    'entity',
    likely,
    [/<!entity\s[\w.-]{1,40}\ssystem\s?['"]https?:/, /<!entity\s\w{1,20}\s['"](?:&\w{1,20};){5}/],
    { anywhere: true },
  ),
  rule('path', likely, [`${UP}{4}`, /\.\.;\/|\.\.[/\\][^\0]{0,200}\0/], {
    // Pages with broken relative links.
    unless: /\.(?:gif|jpe?g|png|svg|ico|css|js|html?|swf|woff2?)$/,
  }),
  rule('inclusion', likely, [
    /^(?:https?|ftp):\/\/[^\s?]{1,200}\.(?:txt|inc)(?:\?{1,3}|\0)$|^(?:gopher|dict):\/\/(?:\d|localhost)|^https?:\/\/169\.254\.169\.254\//,
  ]),
  rule('script', likely, [
    `^[\\w ]{0,40}['"]\\s?/?>\\s?<(?:script|svg|img|iframe)\\b`,
    `(?:(?:^|url\\(|src=['"]?)javascript:|['"]\\son[a-z]{4,12}\\s?=\\s?['"]?|['"][;+-]\\s?)${POP_UP}`,
  ]),
  rule('header', likely, [
    /^[^\n]{0,200}\n(?:set-cookie:\s?[\w-]{1,40}=|location:\s?http|content-length:\s?\d|http\/1\.[01]\s\d{3})/,
  ]),
  rule('filter', likely, [
    /\*\)\(\|?\(?\w{1,20}=\*$|\bpass\w{0,10}\[\$(?:ne|gt|regex)\]|'\s?\|\|\s?'1'\s?==\s?'1/,
  ]),

  rule('sql', hint, [/^-?\d{1,12}'\){0,3}$|\binformation_schema\.|@@version/], { unless: STATEMENT }),
  rule('script', hint, [/<script\b/]),
  rule('object', hint, [/^o:\d{1,3}:"[\w\\]{1,80}":\d{1,3}:\{/]),
];

const ANY_RULE = anyOf(...RULES.map(({ pattern }) => pattern));
const IN_DOCUMENTS = RULES.filter(({ anywhere }) => anywhere);
const ANY_IN_DOCUMENTS = anyOf(...IN_DOCUMENTS.map(({ pattern }) => pattern));
/** Every rule needs one of these, and most values have none. */
const SYNTAX = /[\s'"<`;|&(){[#@\0]|\.\.|\/\*|:\/\/|etc\/|:\\|\.ini|classloader|call_user/i;
const INNER_LOOKUP = /\$\{(?:[^${}]{0,60}:-|(?:lower|upper|date):)'?([^${}']{0,20})'?\}/g;
const FILLER = /\/\*!\d{0,6}|\/\*[^*]{0,40}\*\/|\*\/(?<=\w..)(?!\*)|\$\{ifs\}|\$ifs(?:\$\d)?/g;
const MOST_NESTING = 6;
/** A text of more lines is a document. */
const MOST_LINES = 4;

/** Without what interpreters ignore and filters stumble over. */
function normalised(text: string): string {
  let plain = text.toLowerCase();
  for (let depth = 0; depth < MOST_NESTING && plain.includes('${'); depth++)
    plain = plain.replace(INNER_LOOKUP, '$1');
  // Looking for one character is many times faster than trying the pattern at each place.
  if (plain.includes('*') || plain.includes('$')) plain = plain.replace(FILLER, ' ');
  return plain.replace(/\s{2,}|[^\S\n ]/g, (gap) => (gap.includes('\n') || gap === '\r' ? '\n' : ' '));
}

export interface Injection {
  technique: Technique;
  certainty: number;
  /** The decoded value; of a document, only the words that tell. */
  text: string;
}

function match(text: string, isDocument: boolean): Injection | undefined {
  if (!SYNTAX.test(text)) return undefined;
  const plain = normalised(text);
  const isLong = isDocument || plain.split('\n', MOST_LINES + 1).length > MOST_LINES;
  if (!(isLong ? ANY_IN_DOCUMENTS : ANY_RULE).test(plain)) return undefined;
  for (const { technique, certainty, pattern, unless } of isLong ? IN_DOCUMENTS : RULES) {
    const found = pattern.exec(plain);
    if (!found || unless?.test(plain)) continue;
    const telling = found[0] + /^[^\s"'<>&]{0,120}/.exec(plain.slice(found.index + found[0].length))?.[0];
    return { technique, certainty, text: isLong ? telling : technique === 'lookup' ? plain : text };
  }
  return undefined;
}

/** What a value injects, as it was sent or in any of its decodings. */
export function injectionIn(raw: string, { isForm = true, isDocument = false } = {}): Injection | undefined {
  let best = match(plainOf(raw, isForm), isDocument);
  if (best?.certainty === sure || raw.length < 12) return best;
  for (const packed of packedIn(raw)) {
    const found = match(packed, isDocument || packed.includes('\0'));
    if (found && found.certainty > (best?.certainty ?? hint)) best = found;
  }
  return best;
}
