export default {
  roots: ['actions', 'packages', 'test'],
  testMatch: ['**/*.test.ts'],
  // These have test scripts of their own, since they need large packages.
  modulePathIgnorePatterns: ['<rootDir>/test/renovate/', '<rootDir>/test/aws/'],
  extensionsToTreatAsEsm: ['.ts'],
  setupFilesAfterEnv: ['<rootDir>/test/rig/jest-setup.ts'],
  transform: { '\\.ts$': ['ts-jest', { useESM: true, tsconfig: { rewriteRelativeImportExtensions: false } }] },
  // End-to-end tests mostly wait for Terraform, and share the machine with each other.
  testTimeout: 180_000,
  maxWorkers: '100%',
  testSequencer: '<rootDir>/scripts/test-order.js',
};
