import { NeedsAnswer } from '../../base/needs-answer';

/** Samples of malware and their captures are shared under this one. */
export const USUAL_PASSWORD = 'infected';

/** Those that the user gave. They live in this thread's memory alone, and are no part of any setting. */
const given = new Set<string>();
let ask: ((name: string) => Promise<string>) | undefined;

export function tryPassword(password: string): void {
  if (password) given.add(password);
}

/** If so, an unpacked copy may hold what a secret guarded, and must not outlast its case. */
export const hasPasswords = (): boolean => given.size > 0;

/** For a host that can ask while reading waits. An empty answer gives up. */
export function askForPasswordsWith(asker: (name: string) => Promise<string>): void {
  ask = asker;
}

/** Runs `unpack` with the passwords so far, and again with each new one that the host can get. */
export async function withPasswords<Result>(
  unpack: (passwords: string[]) => Promise<Result>,
): Promise<Result> {
  for (;;) {
    try {
      return await unpack([...given]);
    } catch (error) {
      const locked = error instanceof NeedsAnswer && error.question.kind === 'password' && error.question;
      const answer = locked && (await ask?.(locked.name));
      if (!answer) throw error;
      tryPassword(answer);
    }
  }
}
