/**
 * Domains whose names only their owner hands out, and to which operating systems, browsers and virus scanners report.
 * Clouds and content networks, where anyone can rent a name, are left out on purpose.
 */
const VENDOR_DOMAINS = new Set(
  `microsoft.com windows.com windowsupdate.com msftconnecttest.com msftncsi.com office.com office365.com live.com
  skype.com bing.com msn.com apple.com icloud.com google.com gstatic.com gvt1.com gvt2.com youtube.com googlevideo.com googlesyndication.com mozilla.com
  mozilla.org mozilla.net firefox.com ubuntu.com canonical.com debian.org fedoraproject.org redhat.com adobe.com
  digicert.com lencr.org mcafee.com sophosxl.net eset.com avast.com trendmicro.com spamhaus.org zoom.us`.split(
    /\s+/,
  ),
);

/** Second-level labels under which country registries hand out names, as in example.co.uk. */
const REGISTERED = /[^.]+\.(?:(?:ac|co|com|edu|go|gov|ne|net|or|org)\.[a-z]{2}|[^.]+)$/;

/** The part of a name that somebody registered: example.com of a.b.example.com. */
export function domainOf(name: string): string {
  const lastThree = name.lastIndexOf('.', name.lastIndexOf('.', name.lastIndexOf('.') - 1) - 1) + 1;
  return REGISTERED.exec(name.slice(lastThree))?.[0] ?? name;
}

export function isVendorName(name: string): boolean {
  return name !== '' && VENDOR_DOMAINS.has(domainOf(name));
}
