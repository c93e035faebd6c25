import services from 'third-party-web/dist/entities-nostats.json';
import { domainOf } from './domains';

/** Those to whom systems, browsers, virus scanners and everyday programs report by themselves. */
const VENDORS = `
  microsoft.com windows.com windowsupdate.com msftconnecttest.com msftncsi.com office.com office.net office365.com
  live.com live.net outlook.com microsoftonline.com msauth.net msftauth.net msedge.net skype.com bing.com msn.com
  xboxlive.com visualstudio.com s-microsoft.com sfx.ms apple.com icloud.com mzstatic.com cdn-apple.com aaplimg.com
  apple-dns.net google.com gstatic.com gvt1.com gvt2.com youtube.com googlevideo.com ytimg.com android.com pki.goog
  gmail.com mozilla.com mozilla.org mozilla.net firefox.com opera.com brave.com ubuntu.com canonical.com snapcraft.io
  debian.org fedoraproject.org redhat.com centos.org archlinux.org docker.com docker.io npmjs.org pypi.org adobe.com
  adobe.io java.com sun.com oracle.com openoffice.org jetbrains.com vmware.com intel.com nvidia.com dell.com hp.com
  lenovo.com samsung.com samsungcloud.com lge.com xiaomi.com mi.com huawei.com sony.com playstation.net nintendo.net
  steampowered.com steamserver.net steamcontent.com epicgames.com amazon.com amazonalexa.com a2z.com netflix.com
  nflxvideo.net spotify.com roku.com sonos.com zoom.us webex.com slack.com whatsapp.net whatsapp.com signal.org
  dropbox.com teamviewer.com grammarly.com baidu.com qq.com yandex.net yahoo.com wikipedia.org ntp.org nist.gov
  digicert.com lencr.org sectigo.com usertrust.com globalsign.com verisign.com entrust.net amazontrust.com
  mcafee.com symantec.com norton.com sophos.com sophosxl.net eset.com avast.com avg.com avira.com bitdefender.com
  bitdefender.net kaspersky.com kaspersky-labs.com trendmicro.com malwarebytes.com crowdstrike.com cloudsink.net
  sentinelone.net spamhaus.org`;

/** Anyone can rent a name under these, or have them relay messages, whatever list they are on. */
const RENTED = new Set(
  `amazonaws.com cloudfront.net azure.com azureedge.net windows.net googleusercontent.com github.com githubusercontent.com
  discord.com discordapp.com telegram.org pastebin.com`.split(/\s+/),
);
const RENTING_CATEGORIES = ['hosting', 'cdn'];

let domains: Set<string> | undefined;

/** With the advertisers, analysts and widgets of web pages, from the third-party-web project. */
export function wellKnownDomains(): Set<string> {
  if (domains) return domains;
  const onPages = services
    .filter(({ category }) => !RENTING_CATEGORIES.includes(category))
    .flatMap((service) => service.domains.map((name) => domainOf(name.replace('*.', ''))));
  return (domains = new Set(
    [...VENDORS.trim().split(/\s+/), ...onPages].filter((domain) => !RENTED.has(domain)),
  ));
}

/** A registered domain that belongs to a large vendor or web service, whose names only its owner hands out. */
export function isWellKnown(domain: string): boolean {
  // Google's interfaces are on the public suffix list, so that each is a domain of its own.
  return wellKnownDomains().has(domain) || /(?<!storage)\.googleapis\.com$/.test(domain);
}
