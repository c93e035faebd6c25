import { messageOf, UserError } from '@shared/base/errors';
import { NeedsAnswer, type Question } from '../needs-answer';

/** An error between threads, where cloning would lose its class. */
export interface Fault {
  message: string;
  stack?: string;
  forUser: boolean;
  question?: Question;
}

export class Cancelled extends UserError {
  constructor() {
    super('Cancelled.');
  }
}

export function faultOf(error: unknown): Fault {
  return {
    message: messageOf(error),
    stack: error instanceof Error ? error.stack : undefined,
    forUser: error instanceof UserError,
    question: error instanceof NeedsAnswer ? error.question : undefined,
  };
}

export function errorOf({ message, stack, forUser, question }: Fault): Error {
  if (question) return new NeedsAnswer(message, question);
  return forUser ? new UserError(message) : Object.assign(new Error(message), { stack });
}
