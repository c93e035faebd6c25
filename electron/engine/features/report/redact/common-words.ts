/** What hosts and accounts are called anywhere. Such a word tells nothing of a site, and a report needs it as a word. */
const COMMON_WORDS = new Set(
  `access account admin administrator anonymous api app archive attack auth backup client cloud computer controller data
  database dc default demo desktop dev device dns domain download email file files finding firewall flow flows ftp
  gateway guest home host http imap info internet intranet ipc isatap laptop ldap local localhost log login mac mail
  main manager monitor name nas netlogon network news normal ns ntp null office operator pass password pc phone pop port portal
  print printer proxy public remote report root router sales scan scanner secure security server service share shop site
  smtp sql ssh storage support switch system sysvol test time update upload user users vpn web wiki windows workgroup
  workstation wpad www`.split(/\s+/),
);

/** `word` is in lower case. */
export const isCommonWord = (word: string): boolean =>
  word.length < 3 || COMMON_WORDS.has(word) || !/\p{L}/u.test(word);
