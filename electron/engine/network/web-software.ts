import { anyOf, words } from './patterns';

/** What sends a request, by the default user agents in each maker's documentation. The first that matches applies. */
const AGENTS = [
  ['engine', 'PowerShell', /powershell\//i],
  ['engine', 'certutil', /^certutil\b/i],
  ['engine', 'an AutoIt or AutoHotkey script', /^auto(?:it|hotkey)/i],
  ['component', 'Windows’ scripting component for HTTP', /winhttp\.winhttprequest/i],
  ['component', 'Windows’ WebDAV client', /^(?:microsoft-webdav-miniredir|davclnt)/i],
  ['component', 'Windows Installer', /^windows installer/i],
  ['tool', 'Windows’ background transfer service', /^microsoft bits\//i],
  ['tool', 'curl', /^curl\//i],
  ['tool', 'wget', /^wget\b/i],
  ['tool', 'a Python program', /^python|aiohttp/i],
  [
    'tool',
    'a program’s HTTP library',
    /^(?:go-http-client|java\/|libwww-perl|ruby\b|node(?:-fetch)?\b|axios\/|reqwest)/i,
  ],
] as const;

export interface Agent {
  /** An engine runs scripts and little else; a component also serves applications; a tool is ordinary off Windows. */
  kind: (typeof AGENTS)[number][0];
  name: string;
}

export function scriptedAgent(userAgent: string): Agent | undefined {
  const found = AGENTS.find(([, , pattern]) => pattern.test(userAgent));
  return found && { kind: found[0], name: found[1] };
}

export const claimsBrowser = (userAgent: string): boolean =>
  /^Mozilla\/\d\.\d \(.{0,200}(?:MSIE|Trident|Gecko|WebKit)/.test(userAgent);

/** It is missing, or names no product with a version (RFC 9110, 10.1.5), or is a browser's first word alone. */
export const isOddAgent = (userAgent: string): boolean =>
  !/[a-z][/ ]v?\d/i.test(userAgent) || /^Mozilla\/[\d.]+(?: \((?!.*\d)[^)]*\))?$/.test(userAgent);

/** A page that the server runs rather than sends. Some servers run a script whatever follows its name. */
export const isServerPage = (path: string): boolean =>
  /\.(?:php\d?|phtml|phar|aspx?|ashx|asa|cer|jspx?|jspf|cfm|cgi|pl|py)(?:$|[/;])/i.test(path);

/** Folders for what is sent as it is. */
export const isInStaticFolder = (path: string): boolean =>
  /\/(?:uploads?|uploadfiles?|files|attachments?|images?|img|media|static|assets|css|js|te?mp|cache|aspnet_client)\//i.test(
    path,
  );

const ADDRESS_SERVICES = anyOf(
  `^(?:(?:api|www|ipv|v|ip|geo|get|json)\\d{0,2}\\.)?${words(`ipify ipinfo ip-api ipapi icanhazip ifconfig ipecho ipwho ipwhois wtfismyip myexternalip
    freegeoip reallyfreegeoip geoplugin ip2location ipgeolocation db-ip geojs myip showip seeip 2ip`)}\\.[a-z]{2,6}$`,
  /^(?:checkip|myip)\.|(?:^|\.)(?:whatismyip\w{0,10}\.[a-z]{2,6}|ident\.me|ip\.sb)$/,
);

/** A public service that tells its caller's own address. */
export const tellsOwnAddress = (name: string): boolean => ADDRESS_SERVICES.test(name);

/** The names that Windows' set-up proposes for a PC. */
export const hasPcName = (text: string): boolean =>
  /(?<![a-z\d])(?:(?:DESKTOP|LAPTOP)-[A-Z\d]{7,8}|[A-Z\d]{2,12}-PC)(?![a-zA-Z\d])/.test(text);
