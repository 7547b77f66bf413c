import { engineContract } from '#test/engine-contract/index';
import { testHost } from '#test/host';

engineContract(testHost);
