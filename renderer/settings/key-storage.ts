/** What Settings says of where a key is going, and of where it is. */
export const KEY_PLACES = {
  keychain: { promised: 'It will be kept in the system keychain.', kept: 'Key in the system keychain' },
  file: {
    promised:
      'No keychain is available, so it will be kept unencrypted, in a file in the data folder that only you can read (mode 0600).',
    kept: 'Key in a file that only you can read (mode 0600)',
  },
};
