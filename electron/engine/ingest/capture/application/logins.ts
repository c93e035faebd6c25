/** What is known of a cleartext login while its messages pass. */
export interface Login {
  /** 0 before a password, then steps that each protocol counts as it likes. */
  step: number;
  accepted: number;
  refused: number;
}

/** Reads the text of one segment, from either side. */
type LoginReader = (text: string, fromClient: boolean, login: Login) => void;

function settle(login: Login, accepted: boolean): void {
  login.step = 0;
  login[accepted ? 'accepted' : 'refused']++;
}

/** For protocols of lines, in which an attempt is followed by a line that accepts or refuses it. */
function byLines(attempt: RegExp, accepts: RegExp, refuses: RegExp): LoginReader {
  return (text, _, login) => {
    for (const line of text.split('\n')) {
      if (attempt.test(line)) login.step = 1;
      else if (login.step === 1 && accepts.test(line)) settle(login, true);
      else if (login.step === 1 && refuses.test(line)) settle(login, false);
    }
  };
}

const [PROMPTED, TYPED] = [1, 2];
const PASSWORD_PROMPT = /password[^\n:]{0,40}: *\0?$/i;

/** Telnet has no status codes, so this goes by what login programs and shells print. */
function telnet(text: string, fromClient: boolean, login: Login): void {
  if (fromClient) {
    if (login.step === PROMPTED && /[\r\n]/.test(text)) login.step = TYPED;
    return;
  }
  const tail = text.slice(-80);
  if (login.step === TYPED) {
    if (/last login|[$#>%] ?$/i.test(text) && !/login incorrect/i.test(text)) settle(login, true);
    else if (/incorrect|failed|invalid|denied|bad password/i.test(text)) settle(login, false);
    else if (/(login|username): *$/i.test(tail) || PASSWORD_PROMPT.test(tail)) settle(login, false);
  }
  if (PASSWORD_PROMPT.test(tail)) login.step = PROMPTED;
}

export const LOGIN_READERS: Partial<Record<string, LoginReader>> = {
  ftp: byLines(/^(PASS\b|331 )/i, /^230[ -]/, /^[45]30[ -]/),
  smtp: byLines(/^(AUTH |334 )/i, /^235[ -]/, /^53[45][ -]/),
  pop3: byLines(/^(PASS|APOP|AUTH) \S/i, /^\+OK/, /^-ERR/),
  imap: byLines(/^[^*\s]+ (LOGIN|AUTHENTICATE) /i, /^[^*\s]+ OK\b/, /^[^*\s]+ NO\b/),
  telnet,
};
