<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="ovos-conform" tests="2" failures="0" errors="0" skipped="1" time="4.000">
 <testsuite name="PIPELINE-1" tests="2" failures="0" errors="0" skipped="1" time="3.170">
  <testcase classname="PIPELINE-1" name="PIPELINE-1/6.2/first-match-wins" file="suites/PIPELINE-1/6-lifecycle.c" line="65" time="0.561"></testcase>
  <testcase classname="PIPELINE-1" name="PIPELINE-1/9.5/end-marker-at-intake" file="suites/PIPELINE-1/9.5-end-marker.c" line="77" time="2.609"><skipped type="xfail" message="xfail: bus-drops-entry-with-malformed-session">An entry dropped for its malformed session still gets the end marker
  suites/PIPELINE-1/9.5-end-marker.c:84: case main: one end marker
    gap       bus-drops-entry-with-malformed-session: An entry whose session is no object gets no end marker; SESSION-1 §2.5 demands that, and PIPELINE-1 §9.5 the opposite
  rerun: ovos-conform run PIPELINE-1/9.5/end-marker-at-intake --pins results/pins.lock
</skipped></testcase>
 </testsuite>
</testsuites>
