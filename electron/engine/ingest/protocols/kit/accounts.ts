/** Takes DOMAIN\name and name@domain apart. */
export function accountFacts(login: string): { account: string; domain: string } {
  const [slash, at] = [login.indexOf('\\'), login.lastIndexOf('@')];
  if (slash >= 0) return { account: login.slice(slash + 1), domain: login.slice(0, slash) };
  return at > 0
    ? { account: login.slice(0, at), domain: login.slice(at + 1) }
    : { account: login, domain: '' };
}
