import type { Handlers } from '@shared/api';
import type { AffectedFinding, SuppressionsApi } from '@shared/api/suppressions';
import type { Workspace } from '../../app/workspace';
import { takingTurns } from '../../base/turns';
import { keepSuppression, standingSuppressions, weighSuppressions } from './suppressions';

export function suppressionsApi(workspace: Workspace): Handlers<SuppressionsApi> {
  // Each change reads the file and writes it again, so they take turns.
  const inTurn = takingTurns();
  return {
    async suppressionEffects() {
      const { session } = workspace;
      return session.products.findings
        ? (await weighSuppressions(session, session.work.suppressions)).effects
        : {};
    },

    async previewSuppression(suppression) {
      const { session } = workspace;
      const others = session.work.suppressions.filter(({ id }) => id !== suppression.id);
      const { effects } = await weighSuppressions(session, [...others, suppression]);
      const gone = Object.values((await weighSuppressions(session, others)).effects).flatMap(
        ({ hidden }) => hidden,
      );
      const isNew = ({ key }: AffectedFinding): boolean => !gone.some((finding) => finding.key === key);
      const effect = effects[suppression.id];
      return { ...effect, hidden: effect.hidden.filter(isNew) };
    },

    standingSuppressions: () => inTurn(() => standingSuppressions(workspace.dataFolder)),

    keepSuppression: (suppression, keep) =>
      inTurn(() => keepSuppression(workspace.dataFolder, suppression, keep)),
  };
}
