import type { Handlers } from '@shared/api';
import type { FilesApi } from '@shared/api/files';
import { UserError } from '@shared/base/errors';
import { textAt } from '../../traffic/text-dictionary';
import type { Desk } from '../kit/desk';
import { harmlessName } from './harmless-name';

export function filesApi(desk: Desk): Handlers<FilesApi> {
  return {
    async exportCarriedFile(event) {
      const { traffic, runner } = desk.analysis();
      const { file, texts } = traffic.events;
      if (file.flow[event] === undefined) throw new UserError('It is no longer part of this case.');
      const source = traffic.files[file.file[event]];
      if (!source.layout)
        throw new UserError(`${source.name}: a log tells of files, but does not hold them.`);
      const name = harmlessName(textAt(texts, file.name[event]), textAt(texts, file.sha256[event]));
      const download = await desk.offer(name, '');
      await runner.run('carriedFiles', 'extract', { traffic, event, path: desk.files.pathOf(download) });
      return download;
    },
  };
}
