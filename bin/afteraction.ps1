# `afteraction` for PowerShell, which on Windows cannot run a file without an extension.
$launcher = "$PSScriptRoot/afteraction"
# PowerShell takes `--only 1,2` for a list.
$words = @(foreach ($word in $args) { if ($word -is [array]) { $word -join ',' } else { $word } })
# Before 7.3 it hands a program each word as it is, in quotes if it holds a space, and so loses the quotes within it.
if ("$PSNativeCommandArgumentPassing" -in '', 'Legacy') {
  $words = @(foreach ($word in $words) {
    if ($word -is [string]) { '"' + ($word -replace '(\\*)"', '$1$1""' -replace '(\\+)$', '$1$1') + '"' } else { $word }
  })
}

# Text that is piped in or out would otherwise pass through ASCII or the console's code page.
$before = $global:OutputEncoding, [Console]::OutputEncoding
try { $global:OutputEncoding = [Console]::OutputEncoding = [Text.UTF8Encoding]::new($false) } catch {}
try {
  if ($MyInvocation.ExpectingInput) { $input | & node $launcher @words } else { & node $launcher @words }
} finally {
  try { $global:OutputEncoding, [Console]::OutputEncoding = $before } catch {}
}
exit $LASTEXITCODE
