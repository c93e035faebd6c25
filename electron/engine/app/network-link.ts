import { messageOf } from '@shared/base/errors';
import type { Casework } from '@shared/case/casework';
import type { NetworkVerdict } from '@shared/case/network';
import { fromNetwork, toNetwork } from '../features/history/casework';
import type { NetworkStore } from '../features/history/store/network-store';
import { assessed } from '../features/kit/analysis';
import type { OpenCase } from './open-case';
import type { Workspace } from './workspace';

/** Keeps the open case and its network in step. A fault here is reported, and costs the case nothing. */
export class NetworkLink {
  /** By the findings that were brought up to date, the network that did it. */
  private readonly followed = new WeakMap<object, string>();

  constructor(private readonly workspace: Workspace) {}

  /** Gives a case that is ready what its network knows. */
  async follow(openCase: OpenCase): Promise<void> {
    const [network, { findings }] = [this.networkOf(openCase), openCase.pipeline.products];
    if (!network || !findings || this.followed.get(findings) === network.name) return;
    this.followed.set(findings, network.name);
    await this.take(openCase, network);
  }

  /** After a verdict was given in the network itself. */
  async followVerdicts(network: NetworkStore, earlier: NetworkVerdict[]): Promise<void> {
    const openCase = this.workspace.current;
    if (openCase?.pipeline.products.findings && this.networkOf(openCase)?.name === network.name)
      await this.take(openCase, network, earlier);
  }

  private async take(openCase: OpenCase, network: NetworkStore, earlier?: NetworkVerdict[]): Promise<void> {
    await this.reporting(async () => {
      const { settings } = await network.read();
      const change =
        this.workspace.current === openCase && fromNetwork(assessed(openCase.analysis), settings, earlier);
      if (!change) return;
      await openCase.changeCasework(change);
      this.workspace.events.caseworkChanged();
    });
  }

  /** Passes on what the analyst has changed since `earlier`. */
  async tell(openCase: OpenCase, earlier: Casework): Promise<void> {
    const network = this.networkOf(openCase);
    const edit =
      network && openCase.pipeline.products.findings && toNetwork(assessed(openCase.analysis), earlier);
    if (edit)
      await this.reporting(() =>
        network.change((record) => ({ ...record, settings: edit(record.settings) })),
      );
  }

  private networkOf({ basis: { settings } }: OpenCase): NetworkStore | undefined {
    const network = settings.network ? this.workspace.networks.named(settings.network) : undefined;
    return network?.exists ? network : undefined;
  }

  private async reporting(use: () => Promise<unknown>): Promise<void> {
    await use().catch((error: unknown) => this.workspace.events.failed(messageOf(error)));
  }
}
