<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="5" failures="2" skipped="1">
	<testsuite name="shop/calc" tests="5" failures="2" errors="0" id="0" skipped="1" time="0.022" timestamp="2026-12-25T09:37:48Z">
		<testcase name="TestAdd" classname="shop/calc" time="0.000"></testcase>
		<testcase name="TestLater" classname="shop/calc" time="0.000">
			<skipped message="Skipped"><![CDATA[    c_test.go:4: later]]></skipped>
		</testcase>
		<testcase name="TestHalf" classname="shop/calc" time="0.000">
			<failure message="Failed"></failure>
		</testcase>
		<testcase name="TestHalf/even" classname="shop/calc" time="0.000"></testcase>
		<testcase name="TestHalf/odd" classname="shop/calc" time="0.000">
			<failure message="Failed"><![CDATA[    c_test.go:5: got 0, want 1]]></failure>
		</testcase>
	</testsuite>
</testsuites>
