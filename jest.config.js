export default {
  roots: ['actions', 'packages', 'test'],
  testMatch: ['**/*.test.ts'],
  // Renovate has a test script of its own, and many packages.
  modulePathIgnorePatterns: ['<rootDir>/test/renovate/'],
  extensionsToTreatAsEsm: ['.ts'],
  setupFilesAfterEnv: ['<rootDir>/test/rig/jest-setup.ts'],
  transform: { '\\.ts$': ['ts-jest', { useESM: true, tsconfig: { rewriteRelativeImportExtensions: false } }] },
  // End-to-end tests mostly wait for Terraform, and share the machine with each other.
  testTimeout: 180_000,
  maxWorkers: '100%',
};
