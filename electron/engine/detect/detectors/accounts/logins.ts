import { selectRows, splitRows, type Rows } from '../../../base/columns/rows';
import type { Scene } from '../../../traffic/behaviours/scene';
import { eventTexts, textReader } from '../../../traffic/events/readers';

/** The table of logins, as the detectors of accounts read it. */
export class Logins {
  readonly table: Scene['traffic']['events']['login'];
  readonly text: (code: number) => string;
  private readonly plain: (code: number) => string;

  constructor(readonly scene: Scene) {
    this.table = scene.traffic.events.login;
    this.text = eventTexts(scene.traffic);
    this.plain = textReader(scene.traffic, (text) => text.toLowerCase());
  }

  /** Windows ignores the case of names. */
  account = (row: number): string => this.plain(this.table.account[row]);
  service = (row: number): string => this.plain(this.table.service[row]);
  request = (row: number): string => this.text(this.table.request[row]);
  client = (row: number): number => this.scene.traffic.flows.src[this.table.flow[row]];
  server = (row: number): number => this.scene.traffic.flows.dst[this.table.flow[row]];
  succeeded = (row: number): boolean => this.text(this.table.result[row]) === 'success';
  failed = (row: number): boolean => this.text(this.table.result[row]) === 'failure';

  /** The chosen rows of each client. */
  byClient(keep: (row: number) => unknown): Rows[] {
    return splitRows(selectRows(this.table.count, keep), 1, this.client);
  }
}

/** The first row for each value. */
export function firstOfEach(rows: Rows, valueOf: (row: number) => string): Rows {
  const seen = new Set<string>();
  return rows.filter((row) => !seen.has(valueOf(row)) && seen.add(valueOf(row)));
}
