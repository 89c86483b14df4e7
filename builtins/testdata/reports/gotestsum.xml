<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="5" failures="2" errors="0" time="0.006086">
	<testsuite tests="5" failures="2" skipped="1" time="0.006000" name="shop/calc" timestamp="2026-12-25T09:42:44Z">
		<properties>
			<property name="go.version" value="go1.26.8 linux/amd64"></property>
		</properties>
		<testcase classname="shop/calc" name="TestHalf/odd" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestHalf/odd&#xA;    c_test.go:5: got 0, want 1&#xA;--- FAIL: TestHalf/odd (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="shop/calc" name="TestHalf" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestHalf&#xA;--- FAIL: TestHalf (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="shop/calc" name="TestLater" time="0.000000">
			<skipped message="=== RUN   TestLater&#xA;    c_test.go:4: later&#xA;--- SKIP: TestLater (0.00s)&#xA;"></skipped>
		</testcase>
		<testcase classname="shop/calc" name="TestAdd" time="0.000000"></testcase>
		<testcase classname="shop/calc" name="TestHalf/even" time="0.000000"></testcase>
	</testsuite>
</testsuites>