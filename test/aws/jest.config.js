import config from '../../jest.config.js';

export default { ...config, rootDir: '../..', roots: ['test/aws'], modulePathIgnorePatterns: [], testTimeout: 600_000 };
