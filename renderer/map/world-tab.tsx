import { Globe } from 'lucide-react';
import type { ReactElement } from 'react';
import type { MapQuery } from '@shared/api/map';
import { api } from '../engine/connection';
import { useEngine } from '../stores/use-engine';
import { Panel } from '../widgets/panel';
import { Sized } from '../widgets/sized';
import { Empty, Loaded } from '../widgets/states';
import type { Pane } from './choices';
import { loadCountries } from './countries';
import { pickLabel, pickRegion, usePick } from './picks';
import { useQueryBeside } from './ranking';
import { describeSource } from './tips';
import { WorldMap } from './world-map';

const EVERY_COUNTRY = { order: null, count: 1000 };

/** The outside addresses by country. */
export function WorldTab({ pane, query }: { pane: Pane; query: MapQuery }): ReactElement {
  const { side } = pane;
  const beside = useQueryBeside(query, pane);
  const atlas = useEngine(loadCountries, []);
  const countries = useEngine(() => api.mapRanking(beside, side, 'country', EVERY_COUNTRY), [beside, side]);
  const label = usePick(pane)?.label;
  const source = countries.data?.source;
  return (
    <Panel title={`${pane.title} by country`} note={source && describeSource(source)} figure>
      {side.realm === 'home' ? (
        <Empty icon={Globe} title="Internal flows have no country">
          Choose another direction to see where the outside addresses are registered.
        </Empty>
      ) : (
        <Loaded query={atlas}>
          {(shapes) => (
            <Loaded query={countries}>
              {({ rows }) => (
                <Sized>
                  {(size) => (
                    <WorldMap
                      countries={shapes}
                      {...{ rows, size }}
                      picked={rows.find(({ name }) => label === pickLabel(pane, name))?.key}
                      onPick={(row) => pickRegion(pane, 'country', row)}
                    />
                  )}
                </Sized>
              )}
            </Loaded>
          )}
        </Loaded>
      )}
    </Panel>
  );
}
