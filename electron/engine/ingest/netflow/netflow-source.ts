import { captureSource } from '../capture/capture-source';
import type { Source } from '../files/source';
import { tableSource } from '../tables/table-source';

/** Captures, read as the flows that their NetFlow and IPFIX datagrams report. */
export const netflowSource: Source = {
  recognises: captureSource.recognises,
  async read(captures, options, { runner, onProgress }) {
    const { scratchFolder } = options;
    // A flow is reported after its time, so the range applies to the records alone.
    const traffic = await captureSource.read(captures, { ...options, range: undefined }, { runner });
    const { files, warnings } = await runner.run('netflow', 'writeReportedFlows', { traffic, scratchFolder });
    const reported = await tableSource.read(files, { ...options, mappings: [] }, { runner, onProgress });
    for (const file of reported.files) file.format = 'NetFlow in a capture';
    reported.health.warnings.unshift(...traffic.health.warnings, ...warnings);
    return reported;
  },
};
