import { UserError } from '@shared/base/errors';
import type { TimeRange } from '@shared/base/time';

/** What the window can ask in order to read the files after all. */
export type Question =
  | { kind: 'mapping'; path: string; name: string }
  | { kind: 'password'; name: string; tried: boolean }
  /** `fits` is the part that was read before a limit was reached. */
  | { kind: 'range'; fits: TimeRange };

/** A refusal that the user can answer. After a last semicolon, its message may name the option that does. */
export class NeedsAnswer extends UserError {
  constructor(
    message: string,
    readonly question: Question,
  ) {
    super(message);
  }

  /** For the window, which has a button in place of the option. */
  get withoutOption(): string {
    return this.message.replace(/;[^;]* --[a-z][^;]*$/, '');
  }
}
