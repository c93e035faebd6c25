import envPaths from 'env-paths';

/** The system's usual place for an application's data. The desktop app and `oddflow serve` share it. */
export const DEFAULT_DATA_FOLDER = envPaths('oddflow', { suffix: '' }).data;
