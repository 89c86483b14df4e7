<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="2" errors="1">
	<testsuite name="shop/calc" tests="1" failures="0" errors="1" id="0" time="0.000" timestamp="2026-12-25T09:37:49Z">
		<testcase name="[build failed]" classname="shop/calc" time="0.000">
			<error message="Build error"><![CDATA[calc/c_test.go:3:30: undefined: Add]]></error>
		</testcase>
	</testsuite>
	<testsuite name="shop/cart" tests="1" failures="0" errors="0" id="1" time="0.008" timestamp="2026-12-25T09:37:50Z">
		<testcase name="TestEmpty" classname="shop/cart" time="0.000"></testcase>
	</testsuite>
</testsuites>
