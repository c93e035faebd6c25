/** From Microsoft's release information: the first build of each, with its server twin. */
const WINDOWS_BUILDS: [first: number, name: string][] = [
  [26100, 'Windows 11 or Server 2025'],
  [22000, 'Windows 11'],
  [20348, 'Windows Server 2022'],
  [18000, 'Windows 10'],
  [17763, 'Windows 10 or Server 2019'],
  [15000, 'Windows 10'],
  [14393, 'Windows 10 or Server 2016'],
  [10240, 'Windows 10'],
  [9200, 'Windows 8 or Server 2012'],
  [7600, 'Windows 7 or Server 2008 R2'],
  [6000, 'Windows Vista or Server 2008'],
  [2600, 'Windows XP or Server 2003'],
];

/** What user agents, SSH banners and DHCP vendor classes say. The first match holds. */
const MENTIONS: [RegExp, string][] = [
  [/android/i, 'Android'],
  [/iPhone|iPad/, 'iOS'],
  [/\bCrOS\b/, 'ChromeOS'],
  [/Windows NT 10/, 'Windows 10 or later'],
  [/Windows NT 6\.[23]/, 'Windows 8'],
  [/Windows NT 6\.1/, 'Windows 7'],
  [/Windows NT 5\.1/, 'Windows XP'],
  [/Windows|^MSFT /, 'Windows'],
  [/Macintosh|Mac OS X/, 'macOS'],
  [/Ubuntu/, 'Ubuntu Linux'],
  [/Debian|Raspbian/, 'Debian Linux'],
  [/FreeBSD/, 'FreeBSD'],
  [/^udhcp|dropbear/, 'Embedded Linux'],
  [/Linux/, 'Linux'],
];

/** The operating system that a piece of software names, or the empty text. */
export function systemIn(software: string): string {
  const [, build] = /^Windows [\d.]+ build (\d+)$/.exec(software) ?? [];
  const release = build && WINDOWS_BUILDS.find(([first]) => Number(build) >= first)?.[1];
  return release
    ? `${release}, build ${build}`
    : (MENTIONS.find(([mention]) => mention.test(software))?.[1] ?? '');
}
