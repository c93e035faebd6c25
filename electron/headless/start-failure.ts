import { dirname, join } from 'node:path';

export interface StartFailure {
  cause: string;
  remedy?: string;
}

const quoted = (path: string): string => `'${path.replaceAll("'", "'\\''")}'`;

/** From the last words of an Electron that stopped at once, which are Chromium's or the loader's. */
export function explainFailure(printed: string, binary: string): StartFailure {
  if (/SUID sandbox helper|No usable sandbox/.test(printed)) {
    const helper = quoted(join(dirname(binary), 'chrome-sandbox'));
    return {
      cause: 'this system withholds the user namespaces that its sandbox needs, as Ubuntu does since 24.04',
      remedy: `Install Oddflow's package, or let the sandbox's helper make them:\n  sudo chown root ${helper} && sudo chmod 4755 ${helper}`,
    };
  }
  if (printed.includes('Running as root without'))
    return { cause: 'its sandbox does not run as root', remedy: 'Start Oddflow as an ordinary user.' };
  const library = /error while loading shared libraries: ([^:\s]+)/.exec(printed)?.[1];
  if (library)
    return { cause: `the library ${library} is missing`, remedy: 'Install the package that provides it.' };
  if (/Missing X server|Failed to connect to Wayland display/.test(printed))
    return { cause: 'the display does not answer' };
  return { cause: 'it stopped at once' };
}
