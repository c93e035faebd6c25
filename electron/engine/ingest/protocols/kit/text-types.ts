/**
 * Scripts have no magic number, so they are known by their grammar. One `sure` sign is enough, or else two different
 * `hints`: prose that mentions a command has one.
 */
interface Language {
  mediaType: string;
  sure?: RegExp;
  hints?: RegExp;
}

const anyOf = (...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join('|'), 'gim');

const LANGUAGES: Language[] = [
  {
    mediaType: 'text/x-powershell',
    sure: /\b(?:iex|invoke-expression) ?[($]|\bnew-object +(?:-com\w* +|system\.|net\.|io\.)|\[(?:system\.)?(?:convert|reflection\.assembly|text\.encoding)\]::|\[cmdletbinding\(|^#requires -|^set-strictmode -/im,
    hints: anyOf(
      /(?<![.\w-])(?:get|set|new|add|invoke|start|stop|remove|write|out|import|test|foreach|where|select)-[a-z]{4,30}(?= +[-$'"({]| *\|)/,
      /\$(?:env:|erroractionpreference|psscriptroot|psversiontable|null\b|true\b|false\b)/,
      /\[(?:byte\[\]|char|string|int|ref)\] ?[$(\d]|\]::(?=\w)| -(?:bxor|join|replace|eq|ne|lt|gt) (?=[$'"\d(])|^[ \t]{0,20}param ?\(/,
    ),
  },
  {
    mediaType: 'text/vbscript',
    sure: /^[ \t]{0,20}(?:on error resume next|set \w+ ?= ?(?:wscript\.)?(?:create|get)object ?\()/im,
    hints: anyOf(
      /^[ \t]{0,20}(?:dim (?=\w)|end (?:sub|function|if)\b|option explicit|wend\b|execute(?:global)?\b ?(?=[("]))/,
      /\bcreateobject ?\((?=")|& ?chrw?\(/,
    ),
  },
  {
    // JavaScript that needs Windows' script host. Old pages use ActiveX too, but for requests and players.
    mediaType: 'text/jscript',
    sure: /\bWScript ?(?:\.[A-Z]|\[)|Scripting\.FileSystemObject|ADODB\.Stream|Shell\.Application|winmgmts:|^#@~\^/,
  },
  {
    mediaType: 'text/x-msdos-batch',
    sure: /^[ \t]{0,20}@echo +off|^@?(?:start +(?:\/\w+ +){0,4})?(?:powershell|cmd|mshta|rundll32|regsvr32|certutil|bitsadmin)(?:\.exe)? +[-/]\w/im,
    hints: anyOf(
      /^[ \t]{0,20}(?:setlocal|goto +:?(?=\w)|if +(?:not +)?exist |set +(?=\w+=)|reg +add |taskkill +\/)|%~dp0|%(?:temp|appdata|errorlevel|windir)%/,
    ),
  },
  {
    mediaType: 'text/x-shellscript',
    sure: /\b(?:wget|curl) [^\n|]{4,200}\| ?(?:ba)?sh\b|\bsh -i +>& ?\/dev\/tcp\//,
    hints: anyOf(
      /(?:^|[;&|])[ \t]{0,20}(?:chmod +(?:[ua]?\+x|[0-7]{3})|(?:wget|curl|tftp|ftpget) +(?=-|https?:|ftp:|\d)|rm +-r?f|cd +\/|export +(?=[a-z_]+=)|(?:fi|esac)$|if \[|nohup |crontab -|\.\/(?=\w))/,
      /> ?\/dev\/null|2>&1|; (?:then|do)$/,
    ),
  },
  {
    mediaType: 'text/x-python',
    hints: anyOf(/^(?:import(?= [\w., ]+\r?$)|from(?= [\w.]+ import )|def(?= \w+\(.*\):)|if __name__ ==)/),
  },
  {
    mediaType: 'text/javascript',
    hints:
      /\bfunction\b(?= ?\w{0,40} ?\()|\b(?:var|let|const) (?=[\w$]+ ?[=,;])|\b(?:document|window|this)\.(?=\w)|=>|\btypeof |["']use strict/g,
  },
];

const INTERPRETERS: [name: RegExp, mediaType: string][] = [
  [/python/, 'text/x-python'],
  [/perl/, 'text/x-perl'],
  [/ruby/, 'text/x-ruby'],
  [/pwsh/, 'text/x-powershell'],
];

const PAGE =
  /^<(?:!doctype html|html|head|body|script|meta|title|div|iframe|h1|table|a |p>|br|pre|link|style|form|!--)/i;
const SERVER_PAGE = /^<%|<%@ ?page\b|<jsp:|<script[^>]{1,80}runat ?= ?["']?server/i;
const HOSTED_PAGE = /<hta:application|<scriptlet|<job\b|["']wscript\.shell["']/i;

function markupType(text: string): string | undefined {
  if (SERVER_PAGE.test(text)) return 'text/x-server-script';
  if (HOSTED_PAGE.test(text)) return 'application/hta';
  if (PAGE.test(text) || text.includes('<html')) return 'text/html';
  if (text.includes('<svg')) return 'image/svg+xml';
  return /^<[?\w]/.test(text) ? 'application/xml' : undefined;
}

function speaks({ sure, hints }: Language, text: string): boolean {
  if (sure?.test(text)) return true;
  if (!hints) return false;
  return new Set(text.match(hints)?.map((hint) => hint.toLowerCase().replace(/^[;&|\s]+/, ''))).size >= 2;
}

/** The media type of a text, by its start. */
export function mediaTypeOfText(start: string): string {
  const text = start.trimStart();
  if (text.startsWith('#!/') || text.startsWith('#! /')) {
    const [line] = text.split('\n', 1);
    return INTERPRETERS.find(([name]) => name.test(line))?.[1] ?? 'text/x-shellscript';
  }
  if (/^--\S{1,200}\r?\ncontent-/i.test(text)) return 'multipart/form-data';
  if (/^(?:\[\s*)?\{\s*"[^"\n]*"\s*:/.test(text)) return 'application/json';
  const markup = text[0] === '<' ? markupType(text) : undefined;
  // A page that a server failed to run, or that quotes code, still begins as a page.
  if (markup !== 'text/html' && /<\?php\s|^<\?=/i.test(text)) return 'text/x-php';
  return markup ?? LANGUAGES.find((language) => speaks(language, text))?.mediaType ?? 'text/plain';
}
