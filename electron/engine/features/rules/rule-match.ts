/** What one rule matches in a case. */
export interface RuleMatch {
  /** Ascending. */
  flows: Uint32Array;
  /** Why it cannot apply to this input. */
  problem?: string;
  readsPayload?: boolean;
}

export const NO_MATCH: RuleMatch = { flows: new Uint32Array() };

export const cannotApply = (problem: string): RuleMatch => ({ ...NO_MATCH, problem });

export const lacking = (what: string): RuleMatch =>
  cannotApply(`It needs ${what}, which this input does not have.`);
