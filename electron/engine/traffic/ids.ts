/** A row number that cannot be passed where the number of another table's row is meant. */
type RowOf<Table> = number & { readonly table?: Table };

export type FlowId = RowOf<'flows'>;
export type ConversationId = RowOf<'conversations'>;
export type BehaviourId = RowOf<'behaviours'>;
