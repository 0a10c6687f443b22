package sandbox_test

import "testing"

func TestContractOnLandlock(t *testing.T) { runContract(t, landlock) }
