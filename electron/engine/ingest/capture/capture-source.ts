import type { Source } from '../files/source';
import { containerFor } from './containers/open-container';

export const captureSource: Source = {
  recognises: (head) => containerFor(head) !== null,
  read: (files, { range }, { runner, onProgress }) =>
    runner.run('capture', 'read', { files, range }, onProgress),
};
