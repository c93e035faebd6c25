import type { Handlers } from '@shared/api';
import type { PatternsApi } from '@shared/api/patterns';
import type { Contrast } from '@shared/methods/patterns';
import type { Workspace } from '../../app/workspace';
import { mined, summarised, type PathContrast } from './contrast';

export function patternsApi(workspace: Workspace): Handlers<PatternsApi> {
  const withPath = ({ truth, ...contrast }: Contrast): PathContrast => ({
    ...contrast,
    truth: truth && workspace.files.pathOf(truth),
  });
  return {
    patternSummary: (contrast, of) => summarised(workspace.session, of, withPath(contrast)),
    minePatterns: (contrast, request) => mined(workspace.session, withPath(contrast), request),
  };
}
